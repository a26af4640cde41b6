// Copies the write-ahead log into the database file, which takes long and ends in a sync.
import { parentPort, workerData } from "node:worker_threads";
import Database from "better-sqlite3";
import { copyLog } from "./copy-log";

const database = new Database(workerData, { timeout: 0 });
database.pragma("synchronous = NORMAL");
database.pragma("checkpoint_fullfsync = ON");

parentPort?.on("message", () => parentPort?.postMessage(copyLog(database)));
