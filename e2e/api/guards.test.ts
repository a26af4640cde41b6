// Calls every handler under app/v1 as someone who must be kept out. A new route is covered with no
// edit here; a route that lets more callers in has to be named below.
import { basename, join } from "node:path";
import { describe, expect, test } from "vitest";
import { type Client, ok } from "@/e2e/support/client";
import { drivers } from "@/e2e/support/drivers";
import { createGroup, createKey, createPrimitive, type Primitive } from "@/e2e/support/fixtures";
import { ROOT } from "@/e2e/support/server";
import { expectError, useServer } from "@/e2e/support/vitest";
import type { Access } from "@/lib/api/access";
import { TOOLS } from "@/lib/core/tools";
import { filesUnder } from "@/scripts/project.mjs";

const NEEDS_NO_KEY = [
  "DELETE /v1/session",
  "GET /v1/openapi.json",
  "POST /v1/session",
  "OPTIONS /v1/primitives/[id]/objects/[...key]",
];
const NEEDS_NO_TOOL = [
  "GET /v1/groups",
  "GET /v1/groups/[name]",
  "GET /v1/me",
  "GET /v1/primitives",
  "GET /v1/primitives/[id]",
  "GET /v1/primitives/[id]/restore/undo",
  "GET /v1/primitives/[id]/snapshots",
  // Each operation names its own primitive and needs its own tool; transactions.test.ts checks those.
  "POST /v1/transactions",
];

const METHODS = ["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"];
const UNUSED_ID = "01jbz3k8m5q2w7x9v4n6t0r1ce";

const routes: { name: string; method: string; pattern: string; access: Access }[] = [];
for (const file of filesUnder("app/v1").filter((path) => basename(path).startsWith("route."))) {
  const handlers = await import(join(ROOT, file));
  const pattern = file.slice("app".length, file.lastIndexOf("/"));
  for (const method of METHODS.filter((name) => name in handlers)) {
    const { access } = handlers[method].definition;
    routes.push({ name: `${method} ${pattern}`, method, pattern, access });
  }
}

const { api } = await useServer();
const group = await createGroup(api);
const holder = async (tools?: string[]) => (await createKey(api, { group, tools })).api;
const [member, toolless] = [await holder(), await holder([])];
const stranger = (await createKey(api, { group: "default" })).api;
const primitives = await Promise.all(drivers.map(({ type }) => createPrimitive(api, type, group)));

const bucket = primitives.find(({ type }) => type === "storage")!;
const signed = await ok(api.post(`${bucket.path}/sign`, { key: "another", method: "PUT" }));
const signedQuery = new URL(signed.url).search;

test("only the listed routes are open, and every listed route exists", () => {
  const open = routes.filter(({ access }) => access.caller === "anyone").map(({ name }) => name);
  expect(open.sort()).toEqual(NEEDS_NO_KEY.toSorted());
  expect(routes.map(({ name }) => name)).toEqual(expect.arrayContaining(NEEDS_NO_TOOL));
});

describe.each(routes.filter(({ name }) => !NEEDS_NO_KEY.includes(name)))("$name", (route) => {
  const { name, method, pattern, access } = route;
  const isOfPrimitive = pattern.startsWith("/v1/primitives/[id]");
  const isAccountOnly = access.caller === "account";

  function call(caller: Client, { id, group }: Pick<Primitive, "id" | "group">, query = "") {
    const path = pattern
      .replace("/v1/primitives/[id]", `/v1/primitives/${id}`)
      .replace("/v1/groups/[name]", `/v1/groups/${group}`)
      .replace(/\[+[^\]]+\]+/g, "a");
    return caller.send(method, path + query);
  }

  async function refuses(caller: Client, target: Primitive, error: string, message?: string) {
    const answer = await call(caller, target);
    if (method === "HEAD") expect(answer.status).toBe(Number.parseInt(error, 10));
    else await expectError(answer, error, message);
  }

  /** The primitives that the route serves. The type check comes before the tool check. */
  async function served() {
    if (!isOfPrimitive) return primitives.slice(0, 1);
    const answers = await Promise.all(primitives.map((target) => call(toolless, target)));
    const targets = primitives.filter(({ type }, index) =>
      typeof access.primitive === "function"
        ? answers[index]!.status !== 400
        : access.primitive === "any" || access.primitive === type,
    );
    expect(targets, "a driver in e2e/api/types for this route's type").not.toEqual([]);
    return targets;
  }

  test("refuses a missing or unknown key", async () => {
    for (const target of await served()) {
      await refuses(api.as(), target, "401 unauthorized");
      await refuses(api.as(`${api.key}x`), target, "401 unauthorized");
    }
  });

  test("refuses a URL that was signed for something else", async () => {
    for (const target of await served()) {
      const { status } = await call(api.as(), target, signedQuery);
      expect(status).toBe(403);
    }
  });

  test.runIf(isAccountOnly)("refuses a scoped key with every tool", async () => {
    for (const target of await served()) await refuses(member, target, "403 forbidden");
  });

  test.runIf(/^\/v1\/(primitives|groups)\/\[/.test(pattern))(
    "tells another group's key no more than if nothing were there",
    async () => {
      const absent = await call(stranger, { id: UNUSED_ID, group: "no-such-group" });
      expect(absent.status).toBe(isOfPrimitive && !isAccountOnly ? 404 : 403);
      for (const target of primitives) {
        const { status, text } = await call(stranger, target);
        expect(status).toBe(absent.status);
        expect(text.replace(target.id, UNUSED_ID).replace(group, "no-such-group")).toBe(
          absent.text,
        );
      }
    },
  );

  test.skipIf(NEEDS_NO_TOOL.includes(name))("refuses a key without the right tools", async () => {
    for (const target of await served()) {
      await refuses(toolless, target, "403 forbidden");
      const ofOtherTypes = TOOLS.filter((tool) => !tool.match(`^(primitive|${target.type})_`));
      if (isOfPrimitive) await refuses(await holder(ofOtherTypes), target, "403 forbidden");
      for (const tool of Array.isArray(access.tools) && !isAccountOnly ? access.tools : []) {
        const allButOne = await holder(TOOLS.filter((other) => other !== tool));
        await refuses(allButOne, target, "403 forbidden", tool);
      }
    }
  });

  test.runIf(isOfPrimitive)("refuses the types that it does not serve", async () => {
    const targets = await served();
    for (const other of primitives.filter((primitive) => !targets.includes(primitive))) {
      await refuses(api, other, "400 wrong_type", other.type);
    }
  });

  test.runIf(access.isDataCall && isOfPrimitive)("is refused while paused", async () => {
    for (const { type } of await served()) {
      const paused = await createPrimitive(api, type, group);
      await ok(api.post(`${paused.path}/pause`));
      if (!isAccountOnly) await refuses(member, paused, "423 paused");
      if (!access.inspectsPaused) await refuses(api, paused, "423 paused");
    }
  });
});
