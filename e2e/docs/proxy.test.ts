// Runs nginx as docs/operating.md sets it up, and uses the server through it from a real browser.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { chromium } from "@playwright/test";
import { afterAll, expect, test } from "vitest";
import { chromiumOptions } from "@/e2e/support/chromium";
import { cliOutput } from "@/e2e/support/cli";
import { ok } from "@/e2e/support/client";
import { Daemon, freePort } from "@/e2e/support/daemon";
import { createPrimitive } from "@/e2e/support/fixtures";
import { requireProgram } from "@/e2e/support/packages";
import { useServer } from "@/e2e/support/vitest";
import { readPages } from "./pages";

const NGINX = "/usr/sbin/nginx";
requireProgram(NGINX, "nginx-light");
requireProgram("openssl");

const server = await useServer();
const { api, folder, accountKey } = server;
const port = await freePort();
const origin = `https://127.0.0.1:${port}`;

const certify =
  "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem -out cert.pem " +
  "-subj /CN=test -addext subjectAltName=IP:127.0.0.1";
execFileSync("openssl", certify.split(" "), { cwd: folder, stdio: "ignore" });
const site = readPages()
  .flatMap(({ samples }) => samples)
  .find(({ language }) => language === "nginx")!
  .code.replace("listen 443", `listen 127.0.0.1:${port}`)
  .replace("127.0.0.1:3000", new URL(server.url).host)
  .replaceAll("/etc/ssl/primitives", folder);
const temp = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map(
  (use) => `${use}_temp_path tmp;`,
);
writeFileSync(
  join(folder, "nginx.conf"),
  `daemon off; master_process off; pid nginx.pid; events {}
  http { access_log off; ${temp.join("")} ${site} }`,
);
const nginx = new Daemon(NGINX, ["-p", folder, "-c", "nginx.conf", "-e", "stderr"], async () => {
  const socket = connect(port, "127.0.0.1");
  await once(socket, "connect").finally(() => socket.destroy());
});
await nginx.start();
afterAll(() => nginx.stop());

const browser = await chromium.launch(chromiumOptions());
afterAll(() => browser.close());
const context = await browser.newContext({ ignoreHTTPSErrors: true });
const [page, foreignPage] = [await context.newPage(), await context.newPage()];
await page.goto(`${origin}/healthz`);
await foreignPage.goto(`${server.url}/healthz`);

function call(method: string, url: string, body?: unknown, from = page) {
  return from.evaluate(
    async ({ url, ...init }) => {
      const response = await fetch(url, init);
      return { status: response.status, text: await response.text() };
    },
    { url, method, body: JSON.stringify(body) },
  );
}

const signIn = await call("POST", "/v1/session", { key: accountKey });
const kv = await createPrimitive(api, "kv");

test("the sign-in cookie is secure, and writes with it work from the proxy's origin alone", async () => {
  expect(signIn.status).toBeLessThan(300);
  const [cookie] = await context.cookies(origin);
  expect(cookie).toMatchObject({ secure: true, httpOnly: true, sameSite: "Strict" });
  expect((await call("POST", `${kv.path}/snapshots`)).status).toBe(201);

  // As a browser that sends no Sec-Fetch-Site would call.
  const statusFrom = async (from: string) =>
    (
      await context.request.post(`${origin}${kv.path}/snapshots`, { headers: { origin: from } })
    ).status();
  expect([await statusFrom(origin), await statusFrom(server.url)]).toEqual([201, 403]);
});

test("keys arrive as they were sent", async () => {
  for (const key of ["a//b", "a%2F%25b/"]) {
    const { text } = await call("PUT", `${kv.path}/keys/${key}`, { value: 1 });
    expect(JSON.parse(text).key).toBe(decodeURIComponent(key));
  }
});

test("signed URLs name the proxy, and carry large objects for other origins", async () => {
  const { path } = await createPrimitive(api, "storage");
  const sign = async (method: string) =>
    JSON.parse((await call("POST", `${path}/sign`, { key: "a//b é", method })).text).url;
  const content = "x".repeat(3_000_000);
  expect(await sign("GET")).toContain(`${origin}/v1/`);
  expect((await call("PUT", await sign("PUT"), content, foreignPage)).status).toBe(200);
  const { text } = await call("GET", await sign("GET"), undefined, foreignPage);
  expect(text.length).toBe(content.length + 2);
});

test("events are not held back", async () => {
  await page.evaluate(async (url) => {
    const source = new EventSource(url);
    Object.assign(window, {
      heard: new Promise((hear) => source.addEventListener("message", ({ data }) => hear(data))),
    });
    await new Promise((open) => source.addEventListener("open", open));
  }, `${kv.path}/watch`);
  await ok(api.put(`${kv.path}/keys/news`, { value: 1 }));
  expect(await page.evaluate("heard")).toContain("news");
});

test("the CLI takes a backup through it", async () => {
  const env = { PRIMITIVES_URL: origin, NODE_EXTRA_CA_CERTS: join(folder, "cert.pem") };
  expect(await cliOutput(server, ["backup", "backup.tar"], { env })).toContain("Saved");
});
