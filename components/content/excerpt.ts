import { type ApiRequest, send } from "@/components/api/request";
import { KIB, MIB } from "@/lib/core/limits";
import { type Bytes, textOf } from "./bytes";

const MAX_WHOLE_BYTES = 4 * MIB;
const START_BYTES = 64 * KIB;

/** As much of a file or an object as the console shows. */
export interface Excerpt {
  bytes: Bytes;
  /** Only the whole may be edited. */
  isWhole: boolean;
  /** Absent if the bytes are not text. */
  text?: string;
}

export async function readExcerpt(
  request: ApiRequest,
  size: number,
  signal?: AbortSignal,
): Promise<Excerpt> {
  const isWhole = size <= MAX_WHOLE_BYTES;
  const headers = isWhole ? undefined : { Range: `bytes=0-${START_BYTES - 1}` };
  const bytes = new Uint8Array(await (await send({ ...request, headers }, signal)).arrayBuffer());
  return { bytes, isWhole, text: textOf(bytes, !isWhole) };
}
