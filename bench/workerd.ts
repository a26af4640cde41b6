import { Miniflare, type MiniflareOptions } from "miniflare";
import { Client } from "@/e2e/support/client";
import { defer } from "./harness";

/** Runs a Cloudflare worker with these bindings on workerd, for the rest of the suite. */
export async function startWorker(
  script: string,
  bindings: Partial<MiniflareOptions>,
): Promise<Client> {
  const miniflare = new Miniflare({
    ...bindings,
    modules: true,
    script,
    // Stay offline.
    cf: false,
    // A socket straight to the worker, so that Miniflare's own router is not counted against it.
    unsafeDirectSockets: [{ host: "127.0.0.1" }],
  });
  defer(() => miniflare.dispose());
  return new Client((await miniflare.unsafeGetDirectURL()).origin);
}
