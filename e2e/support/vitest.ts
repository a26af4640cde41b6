import { afterAll, expect, onTestFinished } from "vitest";
import type { Answer } from "./client";
import { TestCluster } from "./cluster";
import { type ServerOptions, TestServer } from "./server";
import { IN_CLUSTER } from "./shared-services";

const Server = IN_CLUSTER ? TestCluster : TestServer;

export const ULID = /^[0-9a-hjkmnp-tv-z]{26}$/;

/** For `expect.poll`: generous, so that a loaded machine does not fail a test. */
export const PATIENTLY = { timeout: 90_000, interval: 100 };

/** One server for a whole file: `const { api } = await useServer()` at the top level. */
export function useServer(options?: ServerOptions): Promise<TestServer> {
  const server = new Server(options);
  afterAll(() => server.dispose());
  return server.start().catch((error) => server.dispose().then(() => Promise.reject(error)));
}

/** A server for the current test alone, not yet started. */
export function ownServer(options?: ServerOptions): TestServer {
  const server = new Server(options);
  onTestFinished(() => server.dispose());
  return server;
}

/** `expected` is a status and a code, such as "404 not_found". */
export async function expectError(
  pending: Answer | Promise<Answer>,
  expected: string,
  message: string | RegExp = /\S/,
): Promise<void> {
  const answer = await pending;
  const context = `${answer.call} answered ${answer.text.slice(0, 300)}`;
  const body = answer.headers["content-type"]?.includes("json") ? answer.body : undefined;
  expect(`${answer.status} ${body?.error?.code}`, context).toBe(expected);
  expect(Object.keys(body), context).toEqual(["error"]);
  expect(body.error.message, context).toMatch(message);
}

/** Runs `action`, and checks that `read` gives the same before and after. */
export async function expectUnchanged(
  read: () => Promise<unknown>,
  action: () => Promise<unknown>,
): Promise<void> {
  const before = await read();
  await action();
  expect(await read()).toEqual(before);
}
