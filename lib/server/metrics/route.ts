import type { Registry } from "prom-client";
import { Reply } from "@/lib/api/reply";
import { type Route, route } from "@/lib/api/route";
import { type App, defineService } from "@/lib/workspace/app";
import { ownFamilies } from "./families";

/** Begun at the first scrape, so that a server which nobody watches runs no probes. */
const processMetrics = defineService("process metrics", async (): Promise<Registry> => {
  const { collectDefaultMetrics, Registry } = await import("prom-client");
  const register = new Registry();
  collectDefaultMetrics({ register });
  return register;
});

async function scrape(app: App): Promise<Reply> {
  const { AggregatorRegistry, Registry } = await import("prom-client");
  const families = (await ownFamilies(app)).map((family) => ({ ...family, aggregator: "first" }));
  const own = AggregatorRegistry.aggregate([families]);
  const all = Registry.merge([own as Registry, await processMetrics(app)]);
  const headers = { "content-type": all.contentType, "cache-control": "no-store" };
  return new Reply(200, headers, await all.metrics());
}

/** `/metrics` is outside `/v1` and its OpenAPI document, as it is where Prometheus looks. */
export const metricsRoute = route({
  summary: "Read this server's metrics",
  action: "metrics.get",
  access: { caller: "account" },
  handle: ({ app }) => scrape(app),
}) as Route;
