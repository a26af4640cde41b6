import { type ReactNode, useMemo, useRef } from "react";
import { useRows } from "@/components/list/use-rows";
import { type Bytes, HEX_ROW_BYTES, hexRow } from "./bytes";

export function HexView({ bytes }: { bytes: Bytes }): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  const items = useMemo(() => new Array(Math.ceil(bytes.length / HEX_ROW_BYTES)), [bytes]);
  const rows = useRows(scroller, { items }, 20);
  return (
    <section
      ref={scroller}
      aria-label="Hex dump"
      // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
      tabIndex={0}
      className="min-h-0 flex-1 overflow-auto px-4 py-2.5 font-mono text-xs leading-5 -outline-offset-2"
    >
      <div className="relative" style={{ height: rows.getTotalSize() }}>
        {rows.getVirtualItems().map(({ index, start }) => {
          const { offset, hex, ascii } = hexRow(bytes, index);
          return (
            <div key={index} className="absolute flex gap-5 whitespace-pre" style={{ top: start }}>
              <span className="text-muted">{offset}</span>
              <span className="w-[47ch]">{hex}</span>
              <span className="text-muted">{ascii}</span>
            </div>
          );
        })}
      </div>
    </section>
  );
}
