import { Miniflare } from "miniflare";
import { Client } from "@/e2e/support/client";
import { defer } from "./harness";
import { tempFolder } from "./peer";

const WORKER = `export default {
  async fetch(request, env) {
    const { sql, params = [] } = await request.json();
    return Response.json(await env.DB.prepare(sql).bind(...params).all());
  },
};`;

/** Cloudflare's D1 on workerd, kept on disk, behind a worker that takes `{ sql, params }`. */
export async function startD1(): Promise<Client> {
  const miniflare = new Miniflare({
    modules: true,
    script: WORKER,
    d1Databases: ["DB"],
    d1Persist: tempFolder(),
    // Stay offline.
    cf: false,
    // A socket straight to the worker, so that Miniflare's own router is not counted against D1.
    unsafeDirectSockets: [{ host: "127.0.0.1" }],
  });
  defer(() => miniflare.dispose());
  return new Client((await miniflare.unsafeGetDirectURL()).origin);
}
