import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { encodeSegment, send } from "@/components/api/request";
import { textOf } from "@/components/content/bytes";
import { usePrimitive } from "@/components/primitive/context";
import { formatBytes } from "@/components/ui/format";
import { Notice } from "@/components/ui/notice";
import { Loaded } from "@/components/ui/states";
import { MIB } from "@/lib/core/limits";
import { FORK_BASE } from "@/lib/core/tools";
import type { Change, Sides } from "./differences";
import { SideBySide } from "./side-by-side";

const MAX_COMPARED_BYTES = 2 * MIB;
const SNAPSHOT_OF_SIDE: Record<string, string> = { live: "", base: FORK_BASE };

type Info = { size: number; sha256: string | null } | null;

/** The text of a file or an object, which a diff only describes. */
export function ContentChange({ change, sides }: { change: Change; sides: Sides }): ReactNode {
  const { primitive, request } = usePrimitive();
  const before: Info = JSON.parse(change.before.text);
  const after: Info = JSON.parse(change.after.text);
  const path = `/${primitive.type === "fs" ? "files" : "objects"}/${encodeSegment(change.key)}`;
  const isSame = (before?.sha256 ?? null) === (after?.sha256 ?? null);
  const isTooLarge = Math.max(before?.size ?? 0, after?.size ?? 0) > MAX_COMPARED_BYTES;

  async function read(info: Info, side: string, signal: AbortSignal): Promise<string | undefined> {
    if (!info) return "";
    const snapshot = SNAPSHOT_OF_SIDE[side] ?? side;
    const response = await send(request(path, { query: { snapshot } }), signal);
    return textOf(new Uint8Array(await response.arrayBuffer()));
  }

  const texts = useQuery({
    queryKey: ["compared", before?.sha256, after?.sha256],
    queryFn: ({ signal }) =>
      Promise.all([read(before, sides.from, signal), read(after, sides.to, signal)]),
    enabled: !isSame && !isTooLarge,
    staleTime: "static",
    gcTime: 0,
  });
  if (isSame) return null;
  if (isTooLarge)
    return (
      <Notice className="m-4">
        Content over {formatBytes(MAX_COMPARED_BYTES)} is not compared here.
      </Notice>
    );
  return (
    <Loaded query={texts}>
      {([old, next]) =>
        old === undefined || next === undefined ? (
          <Notice className="m-4">The content is not text, so it is not compared here.</Notice>
        ) : (
          <SideBySide label="Content" before={old} after={next} />
        )
      }
    </Loaded>
  );
}
