import { type ChildProcess, type SpawnOptions, spawn } from "node:child_process";
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";

export async function freePort(): Promise<number> {
  const listener = createServer().listen(0, "127.0.0.1");
  await once(listener, "listening");
  const { port } = listener.address() as AddressInfo;
  await once(listener.close(), "close");
  return port;
}

const running = new Set<ChildProcess>();
process.on("exit", () => {
  for (const child of running) child.kill("SIGINT");
});

/** Another product's server, which can be stopped and started again. */
export class Daemon {
  private child?: ChildProcess;
  private exited: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly command: string,
    private readonly args: string[],
    private readonly probe: () => Promise<unknown>,
    private readonly options: SpawnOptions = {},
  ) {}

  /** Resolves once the probe succeeds. */
  async start(): Promise<void> {
    const { command, args, options } = this;
    const child = spawn(command, args, { ...options, stdio: ["ignore", "ignore", "pipe"] });
    this.child = child;
    running.add(child);
    this.exited = once(child, "close").finally(() => running.delete(child));
    let lastOutput = "";
    child.stderr.on("data", (text) => {
      lastOutput = `${lastOutput}${text}`.slice(-2000);
    });
    for (let attempt = 0; attempt < 600 && child.exitCode === null; attempt++) {
      try {
        await this.probe();
        return;
      } catch {
        await sleep(100);
      }
    }
    await this.stop();
    throw new Error(`${command} did not start:\n${lastOutput}`);
  }

  async stop(signal: NodeJS.Signals = "SIGINT"): Promise<void> {
    this.child?.kill(signal);
    await this.exited;
  }
}
