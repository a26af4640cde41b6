import { expect, test } from "vitest";
import { ok } from "@/e2e/support/client";
import { createKey, uniqueName } from "@/e2e/support/fixtures";
import { expectError, ownServer, useServer } from "@/e2e/support/vitest";

const { api } = await useServer();
const browser = api.as();
const origin = api.url;

async function signIn(body: object, client = browser) {
  const answer = await client.post("/v1/session", body, { origin: client.url });
  await ok(answer);
  const header = answer.headers["set-cookie"]![0]!;
  return { header, cookie: header.split(";")[0]! };
}

test("a key buys a cookie that scripts and other sites cannot use", async () => {
  const agent = await createKey(api, { group: "default" });
  const { header, cookie } = await signIn({ key: agent.key });
  expect(header).toMatch(/; HttpOnly/i);
  expect(header).toMatch(/; SameSite=(Strict|Lax)/i);
  expect(header).not.toContain(agent.key);
  expect((await ok(browser.get("/v1/me", { cookie }))).id).toBe(agent.id);
  await expectError(browser.get("/v1/api-keys", { cookie }), "403 forbidden");
  await expectError(browser.get("/v1/me", { cookie: `${cookie}x` }), "401 unauthorized");
});

test.each([
  [{ key: "wrong" }, "401 unauthorized"],
  [{ token: "wrong" }, "401 unauthorized"],
  [{}, "400 invalid_request"],
])("%j gets no cookie", async (body, error) => {
  const answer = await browser.post("/v1/session", body, { origin });
  await expectError(answer, error);
  expect(answer.headers["set-cookie"]).toBeUndefined();
});

test("a caller with no key may send 1 MiB and no more", async () => {
  const send = (bytes: number) => browser.post("/v1/session", '{"key":"wrong"}'.padEnd(bytes));
  await expectError(send(2 ** 20), "401 unauthorized");
  await expectError(send(2 ** 20 + 1), "413 payload_too_large", "1 MiB");
});

test("a change by cookie needs this server's Origin", async () => {
  const { cookie } = await signIn({ key: api.key });
  const name = uniqueName("group");
  const create = (headers: object) => browser.post("/v1/groups", { name }, { cookie, ...headers });
  await expectError(create({}), "403 forbidden");
  for (const other of ["null", "https://example.com", "http://127.0.0.1:1", `${origin}.example`]) {
    await expectError(create({ origin: other }), "403 forbidden");
  }
  await ok(create({ origin }), 201);
});

test("a cookie dies with its key", async () => {
  const agent = await createKey(api, { group: "default" });
  const { cookie } = await signIn({ key: agent.key });
  await ok(api.patch(`/v1/api-keys/${agent.id}`, { disabled: true }));
  await expectError(browser.get("/v1/me", { cookie }), "401 unauthorized");
  await ok(api.delete(`/v1/api-keys/${agent.id}`));
  await expectError(browser.get("/v1/me", { cookie }), "401 unauthorized");
});

test("signing out ends the session", async () => {
  const { cookie } = await signIn({ key: api.key });
  const answer = await browser.delete("/v1/session", { cookie, origin });
  expect(answer.status).toBe(204);
  expect(answer.headers["set-cookie"]![0]).toMatch(/Max-Age=0|Expires=Thu, 01 Jan 1970/i);
  await expectError(browser.get("/v1/me", { cookie }), "401 unauthorized");
});

test("the link printed at start signs in once", async () => {
  const server = await ownServer().start();
  const token = /\/sign-in#token=(\S+)/.exec(server.stdout)![1];
  const visitor = server.api.as();
  const { cookie } = await signIn({ token }, visitor);
  expect((await ok(visitor.get("/v1/me", { cookie }))).group).toBeNull();
  const again = visitor.post("/v1/session", { token }, { origin: server.url });
  await expectError(again, "401 unauthorized");
});
