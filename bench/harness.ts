import { readFileSync } from "node:fs";
import { type ServerOptions, startServer, type TestServer } from "@/e2e/support/server";

/** One row of the result table. */
export interface Figure {
  name: string;
  unit: string;
  value: number;
  /** What the value is compared with, measured in the same run and in the same unit. */
  peer?: { name: string; value: number };
  /** Bounds `value / peer.value`, or the value itself when there is no peer. */
  target?: { atLeast: number } | { atMost: number };
}

/** The default export of each file in bench/suites. It gets the files named as arguments. */
export type Suite = (files: string[]) => Promise<Figure[]>;

const cleanUps: (() => unknown)[] = [];

/** Runs `action` when the suite ends, however it ends. */
export function defer(action: () => unknown): void {
  cleanUps.push(action);
}

export async function cleanUp(): Promise<void> {
  for (const action of cleanUps.splice(0).reverse()) await action();
}

/** The built server with its default settings, for the rest of the suite. */
export async function benchServer(options?: ServerOptions): Promise<TestServer> {
  const server = await startServer(options);
  defer(() => server.dispose());
  return server;
}

export function progress(message: string): void {
  console.error(`  ${message}`);
}

export function percentile(values: number[], fraction: number): number {
  const sorted = values.toSorted((a, b) => a - b);
  return sorted[Math.min(sorted.length - 1, Math.floor(sorted.length * fraction))] ?? Number.NaN;
}

export function median(values: number[]): number {
  return percentile(values, 0.5);
}

export async function milliseconds(action: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await action();
  return performance.now() - start;
}

/** Runs the contenders in turn, swapping the order each round so that drift favours neither. */
export async function alternate<T>(
  rounds: number,
  first: () => Promise<T>,
  second: () => Promise<T>,
): Promise<[T[], T[]]> {
  const results: [T[], T[]] = [[], []];
  for (let round = 0; round < rounds; round++) {
    if (round % 2 === 0) results[0].push(await first());
    results[1].push(await second());
    if (round % 2 === 1) results[0].push(await first());
  }
  return results;
}

/** Calls `action` with 0 to `count - 1`, `width` at a time. */
export async function inParallel(
  count: number,
  width: number,
  action: (index: number) => Promise<unknown>,
): Promise<void> {
  let next = 0;
  const worker = async (): Promise<void> => {
    while (next < count) await action(next++);
  };
  await Promise.all(Array.from({ length: width }, worker));
}

/** A process's resident memory, leaving out mapped files. */
export function anonymousMegabytes(pid: number): number {
  const kibibytes = /RssAnon:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1];
  return (Number(kibibytes) * 1024) / 1e6;
}

export type Call = () => Promise<unknown>;

/** Each contender's milliseconds a call: the median of rounds in which it makes `calls` in a row. */
export async function timeCalls(
  rounds: number,
  calls: number,
  first: Call,
  second: Call,
): Promise<[number, number]> {
  const time = (call: Call) => async () =>
    (await milliseconds(() => inParallel(calls, 1, call))) / calls;
  const [firsts, seconds] = await alternate(rounds, time(first), time(second));
  return [median(firsts), median(seconds)];
}
