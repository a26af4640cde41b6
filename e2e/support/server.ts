// Playwright and the benchmarks use this file too, so it imports no test runner.
import { type ChildProcess, spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Client } from "./client";

export const ROOT = join(import.meta.dirname, "../..");
export const THROUGH_NEXT = process.env.ROUTER === "next";
const READY = /http:\/\/127\.0\.0\.1:\d+/;

export interface ServerOptions {
  /** Added to the defaults; `undefined` removes one. */
  env?: Record<string, string | undefined>;
  /** A command that ends by running its arguments, such as `unshare`. */
  wrapper?: string[];
  /** Runs `primitives serve` from the package that is installed in this part of the scratch folder. */
  installedIn?: string;
  accountKey?: string;
}

const running = new Set<ChildProcess>();
process.on("exit", () => {
  for (const child of running) child.kill("SIGKILL");
});

/** The built server, on a free port and a temporary data folder. */
export class TestServer {
  /** A scratch folder that `dispose` removes. The data folder is inside it. */
  readonly folder = mkdtempSync(join(tmpdir(), "primitives-"));
  readonly dataDir = join(this.folder, "data");
  readonly accountKey: string;
  /** These four belong to the latest start. */
  url = "";
  pid = 0;
  stdout = "";
  stderr = "";
  private child?: ChildProcess;
  private exited: Promise<number | null> = Promise.resolve(null);

  constructor(protected readonly options: ServerOptions = {}) {
    this.accountKey = options.accountKey ?? `test-${randomBytes(16).toString("hex")}`;
  }

  /** The processes behind `url`, each with its own output and data folder. */
  get members(): TestServer[] {
    return [this];
  }

  /** A client that holds the account key. The port changes on a restart, so ask again. */
  get api(): Client {
    return new Client(this.url, this.accountKey);
  }

  /** Resolves once the server is ready. Rejects with its output if it exits first. */
  start(env: ServerOptions["env"] = {}): Promise<this> {
    const inherited = Object.entries(process.env).filter(([name]) => !/^PRIMITIVES_/.test(name));
    const { wrapper = [], installedIn } = this.options;
    const [command = "", ...args] = [
      ...wrapper,
      ...(installedIn
        ? ["node_modules/.bin/primitives", "serve"]
        : [process.execPath, "dist/server.js"]),
      ...(THROUGH_NEXT ? ["--next-router"] : []),
    ];
    const child = spawn(command, args, {
      cwd: installedIn ? join(this.folder, installedIn) : ROOT,
      stdio: ["ignore", "pipe", "pipe"],
      env: {
        ...Object.fromEntries(inherited),
        NODE_ENV: "production",
        PORT: "0",
        PRIMITIVES_DATA_DIR: this.dataDir,
        PRIMITIVES_ACCOUNT_KEY: this.accountKey,
        ...this.options.env,
        ...env,
      },
    });
    running.add(child);
    Object.assign(this, { child, pid: child.pid, stdout: "", stderr: "" });
    this.exited = new Promise((resolve) => child.on("close", resolve));
    child.stderr.setEncoding("utf8").on("data", (text) => {
      this.stderr += text;
    });
    return new Promise((resolve, reject) => {
      child.stdout.setEncoding("utf8").on("data", (text) => {
        this.stdout += text;
        const url = READY.exec(this.stdout)?.[0];
        if (!url) return;
        this.url = url;
        resolve(this);
      });
      child.on("error", reject).on("close", (status) => {
        running.delete(child);
        // A test would see only a refused connection.
        if (status && READY.test(this.stdout))
          console.error(`A server crashed:\n${this.stderr.slice(-3000)}`);
        reject(new Error(`The server exited with status ${status}:\n${this.stdout}${this.stderr}`));
      });
    });
  }

  /** Resolves with the exit status, which is null if the signal killed it. */
  stop(signal: NodeJS.Signals = "SIGTERM"): Promise<number | null> {
    this.child?.kill(signal);
    return this.exited;
  }

  async restart(signal: NodeJS.Signals = "SIGTERM"): Promise<this> {
    await this.stop(signal);
    return this.start();
  }

  async dispose(): Promise<void> {
    await this.stop("SIGKILL");
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });
  }
}

export async function startServer(options?: ServerOptions): Promise<TestServer> {
  const server = new TestServer(options);
  try {
    return await server.start();
  } catch (error) {
    await server.dispose();
    throw error;
  }
}
