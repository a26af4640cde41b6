// What every type has in common. A type joins by adding a driver to e2e/api/types.
import { describe, expect, onTestFinished, test } from "vitest";
import { listAll, ok } from "@/e2e/support/client";
import { drivers } from "@/e2e/support/drivers";
import { openExport } from "@/e2e/support/export";
import {
  createGroup,
  createKey,
  createPrimitive,
  fork,
  type Primitive,
  snapshot,
} from "@/e2e/support/fixtures";
import { expectError, useServer } from "@/e2e/support/vitest";

const { api } = await useServer();

describe.each(drivers)("$type", (driver) => {
  const write = ({ path }: Primitive, name: string, text = `text of ${name}`) =>
    driver.write(api, path, name, text);
  const remove = ({ path }: Primitive, name: string) => ok(driver.remove(api, path, name));
  const read = ({ path }: Primitive) => driver.read(api, path);
  const stats = ({ path }: Primitive) => ok(api.get(`${path}/stats`), 200);
  const restore = ({ path }: Primitive, id: string) =>
    ok(api.post(`${path}/restore`, { snapshot: id }), 200);
  const items = (...names: string[]) =>
    Object.fromEntries(names.map((name) => [name, `text of ${name}`]));

  /** A primitive in a group of its own. */
  async function holding(...names: string[]) {
    const primitive = await createPrimitive(api, driver.type, await createGroup(api));
    for (const name of names) await ok(write(primitive, name));
    return primitive;
  }

  async function expectItems(primitive: Primitive, ...names: string[]) {
    expect(await read(primitive)).toEqual(items(...names));
    expect((await stats(primitive)).items).toBe(names.length);
  }

  test("stats, info and the group follow the data", async () => {
    const primitive = await holding();
    const { id, type, name, group } = primitive;
    const empty = { id, type, name, size_bytes: 0, items: 0, paused: false };
    expect(await stats(primitive)).toEqual(empty);
    await ok(write(primitive, "one"));
    await ok(write(primitive, "two"));
    await expectItems(primitive, "one", "two");
    const { size_bytes } = await stats(primitive);
    expect(size_bytes).toBeGreaterThan(0);
    expect((await ok(api.get(primitive.path))).size_bytes).toBe(size_bytes);
    expect(await ok(api.get(`/v1/groups/${group}`))).toMatchObject({ primitives: 1, size_bytes });
    await remove(primitive, "one");
    await expectItems(primitive, "two");
  });

  test("a restore goes to any snapshot, back or forward, and touches nothing else", async () => {
    const primitive = await holding();
    const neighbour = await createPrimitive(api, driver.type, primitive.group);
    const empty = await snapshot(api, primitive);
    await ok(write(primitive, "one"));
    await ok(write(primitive, "two"));
    const before = await stats(primitive);
    const early = await snapshot(api, primitive);
    await remove(primitive, "one");
    await ok(write(primitive, "three"));
    const late = await snapshot(api, primitive);
    await ok(write(neighbour, "other"));

    await restore(primitive, early);
    await expectItems(primitive, "one", "two");
    expect(await stats(primitive)).toEqual(before);
    await ok(write(primitive, "four"));
    await expectItems(primitive, "one", "two", "four");
    await restore(primitive, late);
    await expectItems(primitive, "two", "three");
    await restore(primitive, empty);
    await expectItems(primitive);
    await restore(primitive, early);
    await ok(api.delete(`${primitive.path}/snapshots/${early}`), 204);
    await expectItems(primitive, "one", "two");
    await expectItems(neighbour, "other");
  });

  test("a fork and its source go separate ways", async () => {
    const source = await holding("one", "two");
    const copy = await fork(api, source);
    expect((await stats(copy)).size_bytes).toBe((await stats(source)).size_bytes);
    await remove(source, "one");
    await ok(write(source, "left"));
    await remove(copy, "two");
    await ok(write(copy, "right"));
    await expectItems(source, "two", "left");
    await expectItems(copy, "one", "right");
  });

  test("a fork of a snapshot, in another group, outlives its source's group", async () => {
    const source = await holding("one");
    const id = await snapshot(api, source);
    await ok(write(source, "two"));
    const copy = await fork(api, source, { snapshot: id, group: await createGroup(api) });
    await ok(api.delete(`/v1/groups/${source.group}?force=1`), 204);
    await expectError(api.get(source.path), "404 not_found");
    await ok(write(copy, "three"));
    await expectItems(copy, "one", "three");
  });

  test("every generation of a long chain of forks keeps its own data", async () => {
    const names = [..."abcdefghijkl"].map((letter) => `item${letter}`);
    const chain = [await holding("first")];
    for (const [index, name] of names.entries()) {
      const next = await fork(api, chain[index]!, { name });
      await ok(write(next, name));
      if (index === 0) await remove(next, "first");
      chain.push(next);
    }
    await expectItems(chain[0]!, "first");
    for (const [index, link] of chain.slice(1).entries()) {
      await expectItems(link, ...names.slice(0, index + 1));
      await ok(api.delete(chain[index]!.path), 204);
    }
    await expectItems(chain.at(-1)!, ...names);
  });

  test("a pause stops data calls and nothing else", async () => {
    const primitive = await holding("one");
    const { path } = primitive;
    const id = await snapshot(api, primitive);
    await ok(write(primitive, "two"));
    expect((await ok(api.post(`${path}/pause`), 200)).paused).toBe(true);

    await expectError(write(primitive, "three"), "423 paused");
    await expect(read(primitive)).rejects.toThrow("423");
    if (driver.readExport) await expectError(api.get(`${path}/export`), "423 paused");
    expect(await stats(primitive)).toMatchObject({ items: 2, paused: true });
    for (const route of ["", "/snapshots", "/audit"]) await ok(api.get(`${path}${route}`));
    await ok(api.patch(path, { name: "renamed" }));
    await ok(api.post(`${path}/pause`));
    await ok(api.delete(`${path}/snapshots/${await snapshot(api, primitive)}`));
    await expectItems(await fork(api, primitive), "one", "two");
    await restore(primitive, id);
    await expectError(write(primitive, "three"), "423 paused");

    expect((await ok(api.post(`${path}/resume`), 200)).paused).toBe(false);
    await expectItems(primitive, "one");
    await ok(api.post(`${path}/pause`));
    await ok(api.delete(path), 204);
  });

  test.runIf(driver.readExport)("an export is a SQLite file of the live data", async () => {
    const source = await holding("one", "two");
    const copy = await fork(api, source);
    await remove(copy, "one");
    await ok(write(copy, "three"));
    expect(driver.readExport!(await openExport(api, copy.path))).toEqual(items("two", "three"));
    expect(driver.readExport!(await openExport(api, (await holding()).path))).toEqual({});
    expect((await api.get(`${source.path}/export`)).headers).toMatchObject({
      "content-type": "application/vnd.sqlite3",
      "content-disposition": `attachment; filename="${source.group}-${source.name}.sqlite"`,
    });
  });

  test.skipIf(driver.readExport)("has no export", async () => {
    await expectError(api.get(`${(await holding()).path}/export`), "400 wrong_type", driver.type);
  });

  test(`stats and export need ${driver.readTool}`, async () => {
    const { path, group } = await holding("one");
    const reader = await createKey(api, { group, tools: [driver.readTool] });
    const other = await createKey(api, { group, tools: ["primitive_snapshot", "primitive_fork"] });
    for (const route of driver.readExport ? ["stats", "export"] : ["stats"]) {
      await ok(reader.api.get(`${path}/${route}`), 200);
      await expectError(other.api.get(`${path}/${route}`), "403 forbidden", driver.readTool);
    }
    await expectError(driver.write(reader.api, path, "two", "text"), "403 forbidden");
  });

  test("the audit trail has each change and its author, and no content", async () => {
    const primitive = await holding();
    const { id, group, path } = primitive;
    const agent = await createKey(api, { group });
    await ok(driver.write(agent.api, path, "one", "private words"));
    await restore(primitive, await snapshot(api, primitive));
    const trail = await listAll(api, `${path}/audit`);
    expect(trail[0].action).toMatch(/restore/);
    expect(trail[1].action).toBe("snapshot.create");
    expect(trail[2]).toMatchObject({
      action: expect.stringMatching(`^${driver.type}\\.`),
      actor: { id: agent.id, name: agent.name },
      group,
      primitive: id,
      status: 200,
    });
    expect(trail.at(-1).action).toBe("primitive.create");
    expect(JSON.stringify(trail)).not.toContain("private words");
  });

  test.each([
    ["its group's max_bytes", "429 quota_exceeded"],
    ["Starter's storage cap", "429 plan_limit"],
  ])("over %s, writes stop while reads and deletes go on", async (cap, error) => {
    const primitive = await holding("one", "two");
    const setCap = (bytes: number | null) =>
      cap.startsWith("Starter")
        ? api.patch("/v1/workspace", {
            plan: bytes ? "starter" : "enterprise",
            storage_cap_bytes: bytes,
          })
        : api.patch(`/v1/groups/${primitive.group}`, { max_bytes: bytes });
    onTestFinished(() => ok(setCap(null)));
    await ok(setCap(1));
    await expectError(write(primitive, "three"), error);
    await remove(primitive, "one");
    await expectItems(primitive, "two");
    await ok(setCap(null));
    await ok(write(primitive, "three"));
  });

  test.each(drivers.filter((other) => other !== driver))(
    "refuses the calls of $type",
    async (other) => {
      const primitive = await holding();
      const toolless = await createKey(api, { group: primitive.group, tools: [] });
      for (const caller of [api, toolless.api]) {
        const answer = other.write(caller, primitive.path, "one", "text");
        await expectError(answer, "400 wrong_type", driver.type);
      }
    },
  );
});
