import { crc32 } from "node:zlib";
import type { Logger } from "pino";
import type { Reader, Store, Writer, WriteScope } from "@/lib/store/store";
import { Connections } from "./connections";
import { readLastIds, writeLastIds } from "./last-ids";
import { migrateSchema } from "./migrate";
import { PostgresPeers } from "./peers";
import { Presence } from "./presence";
import { Readers } from "./readers";
import { FOR_READING, FOR_WRITING } from "./settings";
import { WriteLane } from "./write-lane";

const READ_CONNECTIONS = 8;
/** How many groups' commits one server can have under way at once. */
const GROUP_LANES = 4;

export class PostgresStore implements Store {
  readonly isShared = true;
  readonly peers: PostgresPeers;
  readonly lastIds = readLastIds;
  readonly setLastIds = writeLastIds;
  private readonly forReading: Connections;
  private readonly forWriting: Connections;
  private readonly readers: Readers;
  /** The last is for writes with no scope. */
  private readonly lanes: WriteLane[];

  private constructor(
    private readonly presence: Presence,
    private readonly afterClose: () => void,
  ) {
    this.peers = new PostgresPeers(presence);
    this.forReading = new Connections(presence, FOR_READING, READ_CONNECTIONS);
    this.forWriting = new Connections(presence, FOR_WRITING, GROUP_LANES + 1);
    this.readers = new Readers(this.forReading);
    this.lanes = Array.from({ length: GROUP_LANES + 1 }, () => new WriteLane(this.forWriting));
  }

  static async open(
    url: string,
    migrationsFolder: string,
    afterClose: () => void,
    log?: Logger,
  ): Promise<PostgresStore> {
    await migrateSchema(url, migrationsFolder);
    const presence = new Presence(url, log);
    await presence.start();
    return new PostgresStore(presence, afterClose);
  }

  read<T>(work: (tx: Reader) => Promise<T>): Promise<T> {
    return this.readers.read(work);
  }

  write<T>(work: (tx: Writer) => Promise<T>, scope?: WriteScope): Promise<T> {
    const lane = scope ? crc32(scope.group_name) % GROUP_LANES : GROUP_LANES;
    return (this.lanes[lane] as WriteLane).write(work, scope);
  }

  /** Autovacuum does that here. */
  async reclaimSpace(): Promise<boolean> {
    return false;
  }

  async close(): Promise<void> {
    for (const lane of this.lanes) await lane.finish();
    await Promise.all([this.forReading.close(), this.forWriting.close(), this.peers.close()]);
    await this.presence.close();
    this.afterClose();
  }
}
