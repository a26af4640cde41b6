import { expect, test } from "vitest";
import { ownServer } from "@/e2e/support/vitest";

const THROW_ON_SIGNAL = "process.on('SIGUSR2',()=>{throw(Error('lost'))})";

test("an uncaught error ends the process, even once the console has loaded Next.js", async () => {
  const env = { NODE_OPTIONS: `--import=data:text/javascript,${THROW_ON_SIGNAL}` };
  const server = await ownServer({ env }).start();
  expect((await server.api.get("/sign-in")).status).toBe(200);
  expect(await server.stop("SIGUSR2")).toBe(1);
});
