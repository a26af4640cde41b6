import { formatBytes } from "@/components/ui/format";
import type { GroupInfo } from "@/lib/workspace/schemas";

/** "12 KiB", or "12 KiB of 1 MiB" under a cap. */
export function storageOf({ size_bytes, max_bytes }: GroupInfo): string {
  return formatBytes(size_bytes) + (max_bytes === null ? "" : ` of ${formatBytes(max_bytes)}`);
}
