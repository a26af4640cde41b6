import { randomBytes } from "node:crypto";
import { createDatabase } from "./postgres";
import { forward, startProxy } from "./proxy";
import { newBlobUrl } from "./s3";
import { type ServerOptions, TestServer } from "./server";
import { TEST_POSTGRES_URL, TEST_S3_ENDPOINT } from "./shared-services";

/** What the servers of a new workspace must have in common. */
export async function sharedSettings(postgresUrl = TEST_POSTGRES_URL, s3 = TEST_S3_ENDPOINT) {
  return {
    PRIMITIVES_DATABASE_URL: await createDatabase(postgresUrl),
    PRIMITIVES_BLOB_URL: newBlobUrl(s3),
    PRIMITIVES_MASTER_KEY: randomBytes(32).toString("hex"),
  };
}

/** Two servers on PostgreSQL and S3 that take requests in turn. To a test, they are one server. */
export class TestCluster extends TestServer {
  private readonly servers: [TestServer, TestServer];
  private settings: ServerOptions["env"];
  private proxy: Awaited<ReturnType<typeof startProxy>> | undefined;

  constructor(options: ServerOptions = {}) {
    super(options);
    const { accountKey } = this;
    const member = () => new TestServer({ ...options, accountKey });
    this.servers = [member(), member()];
  }

  override get members(): [TestServer, TestServer] {
    return this.servers;
  }

  get databaseUrl(): string {
    return this.settings?.PRIMITIVES_DATABASE_URL ?? "";
  }

  /** Both start at the same moment, the first time on an empty database. */
  override async start(env: ServerOptions["env"] = {}): Promise<this> {
    this.settings ??= { ...(await sharedSettings()), ...this.options.env };
    await Promise.all(this.servers.map((server) => server.start({ ...this.settings, ...env })));
    let turn = 0;
    this.proxy?.close();
    this.proxy = await startProxy((incoming, outgoing) =>
      forward(incoming, outgoing, this.servers[turn++ % 2]!.url),
    );
    this.url = this.proxy.url;
    this.stdout = this.servers[0].stdout;
    return this;
  }

  override async stop(signal?: NodeJS.Signals): Promise<number | null> {
    const [first, second] = await Promise.all(this.servers.map((server) => server.stop(signal)));
    this.proxy?.stopListening();
    return first || (second ?? null);
  }

  override async dispose(): Promise<void> {
    this.proxy?.close();
    await Promise.all([super.dispose(), ...this.servers.map((server) => server.dispose())]);
  }
}

/** Two servers for tests that call each by itself. `atEnd` is `afterAll` or `onTestFinished`. */
export async function startPair(
  atEnd: (end: () => Promise<void>) => void,
  options?: ServerOptions,
) {
  const cluster = new TestCluster(options);
  atEnd(() => cluster.dispose());
  return (await cluster.start()).members;
}
