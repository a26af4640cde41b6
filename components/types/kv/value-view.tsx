import { CircleAlert, FileQuestion, WandSparkles } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import { useDebounce } from "use-debounce";
import { type Bytes, textOf } from "@/components/content/bytes";
import { HexView } from "@/components/content/hex-view";
import { ImageView } from "@/components/content/image-view";
import { Editor } from "@/components/editing/editor";
import { JsonEditor } from "@/components/editing/json-editor";
import { formatJson, jsonFault } from "@/components/editing/json-text";
import { Button } from "@/components/ui/button";
import { formatBytes } from "@/components/ui/format";
import { StatusBar } from "@/components/ui/layout";
import { Segmented } from "@/components/ui/segmented";
import { Empty } from "@/components/ui/states";
import type { Content } from "./content";

const CHECK_AFTER_MS = 300;
const BYTE_VIEWS = { text: "Text", hex: "Hex", image: "Image" };

interface Props<T extends Content> {
  label: string;
  content: T;
  /** Without it, the value is read-only. */
  onChange?: (content: Content) => void;
  /** Controls for the right of the bar below the value. */
  actions?: ReactNode;
}

export function ValueView({ content, ...props }: Props<Content>): ReactNode {
  return typeof content === "string" ? (
    <JsonValue content={content} {...props} />
  ) : (
    <BytesValue content={content} {...props} />
  );
}

function JsonValue({ label, content, onChange, actions }: Props<string>): ReactNode {
  // Checking a large value on every keystroke would slow the typing.
  const [settled] = useDebounce(content, CHECK_AFTER_MS);
  const problem = useMemo(() => jsonFault(settled)?.message, [settled]);
  return (
    <>
      <JsonEditor label={label} value={content} onChange={onChange} />
      <StatusBar className="flex-nowrap">
        <p role="status" title={problem} className="flex min-w-0 flex-1 items-center gap-1.5">
          {problem && <CircleAlert className="text-danger" />}
          <span className={problem ? "truncate text-danger" : "truncate"}>
            {problem ? `Not valid JSON: ${problem}` : "JSON"}
          </span>
        </p>
        {onChange && (
          <Button
            variant="ghost"
            icon={WandSparkles}
            label="Format"
            disabled={problem !== undefined}
            onClick={() => jsonFault(content) ?? onChange(formatJson(content))}
          />
        )}
        {actions}
      </StatusBar>
    </>
  );
}

function BytesValue({ label, content, onChange, actions }: Props<Bytes>): ReactNode {
  const text = useMemo(() => textOf(content), [content]);
  const [chosen, setChosen] = useState<keyof typeof BYTE_VIEWS>();
  const [notAnImage, setNotAnImage] = useState<Bytes>();
  // Only the browser knows which formats it can draw, so other bytes are first tried as an image.
  const binaryView = notAnImage === content ? "hex" : "image";
  const view = chosen ?? (text === undefined ? binaryView : "text");
  return (
    <>
      {view === "hex" && <HexView bytes={content} />}
      {view === "image" && (
        <ImageView source={content} alt={label} onError={() => setNotAnImage(content)} />
      )}
      {view === "text" &&
        (text === undefined ? (
          <Empty icon={FileQuestion} title="Not text">
            These bytes are not UTF-8 text.
          </Empty>
        ) : (
          <Editor
            label={label}
            value={text}
            onChange={onChange && ((edited) => onChange(new TextEncoder().encode(edited)))}
          />
        ))}
      <StatusBar>
        <Segmented
          label={`View of ${label}`}
          options={BYTE_VIEWS}
          value={view}
          onChange={setChosen}
        />
        <span className="flex-1 whitespace-nowrap">{formatBytes(content.length)}</span>
        {actions}
      </StatusBar>
    </>
  );
}
