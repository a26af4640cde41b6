import { afterEach, expect, test, vi } from "vitest";
import { Connection } from "./connection";

afterEach(() => void vi.useRealTimers());

test("a call that is turned away waits as long as Retry-After asks", async () => {
  vi.useFakeTimers();
  const error = { code: "rate_limited", message: "too many" };
  const fetch = vi
    .fn()
    .mockResolvedValueOnce(
      Response.json({ error }, { status: 429, headers: { "retry-after": "3" } }),
    )
    .mockResolvedValueOnce(Response.json({ deleted: true }));
  const call = new Connection({ fetch }).call("kv.delete", { id: "a", key: "b" });
  await vi.advanceTimersByTimeAsync(3000);
  expect(fetch).toHaveBeenCalledTimes(1);
  await vi.advanceTimersByTimeAsync(1000);
  expect(await call).toEqual({ deleted: true });
});
