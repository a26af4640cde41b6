import { type ApiRequest, hasStatus } from "@/components/api/request";
import { upload } from "@/components/api/transfer";
import type { Progress } from "@/components/ui/toast";
import { MIB } from "@/lib/core/limits";

const AT_ONCE = 4;
/** From this size, asking first costs less than sending the bytes only to have them refused. */
const ASK_FIRST_BYTES = 8 * MIB;
/** Refusals that are about one file, and so do not stop the others. */
const FILE_STATUSES = [400, 409, 413];

export interface Upload {
  path: string;
  file: File;
}

/** What fs and storage each supply. */
export interface UploadTarget {
  /** Unless it is to replace, the call must answer 412 when the path is taken. */
  put: (path: string, replace: boolean) => ApiRequest;
  /** Gives `null` when the path is free. */
  find: (path: string) => Promise<unknown>;
}

export interface Outcome {
  sent: number;
  taken: Upload[];
  failures: string[];
}

export async function uploadAll(
  target: UploadTarget,
  uploads: Upload[],
  replace: boolean,
  { signal, report }: Progress,
): Promise<Outcome> {
  const outcome: Outcome = { sent: 0, taken: [], failures: [] };
  const total = uploads.reduce((sum, { file }) => sum + file.size, 0);
  let loaded = 0;
  let isStopped = false;

  async function sendOne(next: Upload): Promise<void> {
    const { path, file } = next;
    let own = 0;
    function advance(to: number): void {
      loaded += to - own;
      own = to;
      report(loaded, total);
    }
    try {
      const asksFirst = !replace && file.size >= ASK_FIRST_BYTES;
      // A key that may only write cannot ask, and leaves it to the condition.
      if (asksFirst && (await target.find(path).catch(() => null))) outcome.taken.push(next);
      else {
        // A slice has no type, so the server goes by the name. Browsers call TypeScript a video.
        await upload(target.put(path, replace), file.slice(), { signal, report: advance });
        outcome.sent++;
      }
    } catch (error) {
      if (hasStatus(error, 412)) outcome.taken.push(next);
      else {
        if (!signal.aborted) outcome.failures.push(`${path}: ${(error as Error).message}`);
        isStopped ||= !FILE_STATUSES.some((status) => hasStatus(error, status));
      }
    }
    advance(file.size);
  }

  const waiting = uploads.values();
  async function work(): Promise<void> {
    for (const next of waiting) if (!isStopped) await sendOne(next);
  }
  await Promise.all(Array.from({ length: AT_ONCE }, work));
  return outcome;
}
