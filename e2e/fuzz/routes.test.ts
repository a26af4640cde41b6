import { buffer } from "node:stream/consumers";
import { expect, test } from "vitest";
import { useServer } from "@/e2e/support/vitest";
import { stringifyJson } from "@/lib/core/json";
import { campaign, type Send } from "./campaign";
import { describedEndpoints, type Endpoint } from "./described";
import { PATIENCE } from "./runs";

const server = await useServer();
const endpoints = await describedEndpoints(server.api);

/** They take a secret, or an empty primitive and a file, which other tests give them. */
const NEVER_SUCCEED = ["session.create", "primitive.import"];

const textOf = (value) => (typeof value === "string" ? value : stringifyJson(value));

/** A lone surrogate goes out as the bytes that a careless encoder makes of it. */
const escaped = (value) =>
  textOf(value)
    .split(/\p{Surrogate}/u)
    .map(encodeURIComponent)
    .join("%ED%A0%80");

const headerSafe = (text) =>
  Buffer.from(text)
    .toString("latin1")
    .replace(/[^\t -~\x80-\xff]/g, "");

function overHttp(endpoint: Endpoint): Send {
  return async (api, { path, query, header, body }, damage) => {
    const pairs = Object.entries(query).map((pair) => pair.map(escaped).join("="));
    const url = endpoint.template.replace(/\{(\w+)\}/g, (_, name) => escaped(path[name] ?? ""));
    const headers = Object.entries(header)
      .filter(([name]) => /^[\w-]+$/.test(name))
      .map(([name, value]) => [name, headerSafe(textOf(value))]);
    const response = await api.open(
      endpoint.method,
      `${url}?${pairs.join("&")}`,
      !body || Buffer.isBuffer(body) ? body : damage(stringifyJson(body)),
      Object.fromEntries(headers),
    );
    const {
      statusCode: status = 0,
      headers: { "content-type": type },
    } = response;
    if (type === "text/event-stream") response.destroy();
    const answer = response.destroyed ? "" : (await buffer(response)).toString();
    const json = type === "application/json" && answer ? JSON.parse(answer) : undefined;
    return { succeeded: status < 300, fault: endpoint.faultOf(status, json), answer };
  };
}

for (const endpoint of endpoints) {
  test(`${endpoint.id} answers any input as documented`, PATIENCE, async () => {
    const successes = await campaign(server, endpoint, 50, overHttp(endpoint));
    // Refusals alone would leave the code behind the checks untried.
    expect(successes > 0).toBe(!NEVER_SUCCEED.includes(endpoint.id));
  });
}
