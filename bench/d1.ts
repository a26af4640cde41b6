import type { Client } from "@/e2e/support/client";
import { tempFolder } from "./peer";
import { startWorker } from "./workerd";

const WORKER = `export default {
  async fetch(request, env) {
    const { sql, params = [] } = await request.json();
    return Response.json(await env.DB.prepare(sql).bind(...params).all());
  },
};`;

/** Cloudflare's D1 on workerd, kept on disk, behind a worker that takes `{ sql, params }`. */
export function startD1(): Promise<Client> {
  return startWorker(WORKER, { d1Databases: ["DB"], d1Persist: tempFolder() });
}
