// Puts and gets of 8 KiB objects against Cloudflare's R2 on workerd, kept on disk. We also check a
// scoped key, write an audit entry and sync each put; the worker has no authentication.
import { randomBytes } from "node:crypto";
import { benchServer, type Figure, inParallel, progress } from "@/bench/harness";
import { range } from "@/bench/kv-data";
import { tempFolder } from "@/bench/peer";
import { startWorker } from "@/bench/workerd";
import { compareLoads, type Load, wrkLoad } from "@/bench/wrk";
import { type Client, ok } from "@/e2e/support/client";
import { createKey, createPrimitive } from "@/e2e/support/fixtures";

const OBJECTS = 2000;
const OBJECT_BYTES = 8192;

const WORKER = `export default {
  async fetch(request, env) {
    const key = new URL(request.url).pathname.slice(1);
    if (request.method === "PUT") return Response.json(await env.BUCKET.put(key, request.body));
    const object = await env.BUCKET.get(key);
    if (!object) return new Response(null, { status: 404 });
    return new Response(object.body, { headers: { etag: object.httpEtag } });
  },
};`;

function newContent(): string {
  return randomBytes((OBJECT_BYTES * 3) / 4).toString("base64");
}

/** Fills a store, and returns its two loads. */
async function loadsOn(api: Client, base: string): Promise<Record<"get" | "put", Load>> {
  const paths = range(OBJECTS).map((index) => `${base}/${index}`);
  await inParallel(OBJECTS, 8, (index) => ok(api.put(paths[index] as string, newContent())));
  // Several bodies for each key, so that a put seldom repeats what is stored.
  const puts = range(8).flatMap(() =>
    paths.map((path) => ({ method: "PUT", path, body: newContent() })),
  );
  return {
    get: wrkLoad(
      api,
      paths.map((path) => ({ method: "GET", path })),
    ),
    put: wrkLoad(api, puts),
  };
}

export default async function objects(): Promise<Figure[]> {
  const server = await benchServer();
  const { group, path } = await createPrimitive(server.api, "storage");
  const { api } = await createKey(server.api, { group, tools: ["storage_read", "storage_write"] });
  progress("Loading both stores");
  const ours = await loadsOn(api, `${path}/objects`);
  const worker = await startWorker(WORKER, { r2Buckets: ["BUCKET"], r2Persist: tempFolder() });
  const r2 = await loadsOn(worker, "");

  const figures: Figure[] = [];
  for (const call of ["get", "put"] as const) {
    progress(`Object ${call}s`);
    const peer = { name: "R2 on workerd", load: r2[call] };
    const name = `Object ${call}, 8 KiB`;
    figures.push(...(await compareLoads(name, ours[call], peer, { atLeast: 5 }, { rounds: 3 })));
  }
  return figures;
}
