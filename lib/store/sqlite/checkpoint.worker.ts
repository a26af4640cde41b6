// Copies the write-ahead log into the database file, which takes long and ends in a sync.
import { parentPort, workerData } from "node:worker_threads";
import Database from "better-sqlite3";

const database = new Database(workerData, { timeout: 0 });

parentPort?.on("message", () => {
  try {
    database.pragma("wal_checkpoint(PASSIVE)");
  } catch {
    // As on a full disk. The log keeps everything, and the next try may find room.
  }
  parentPort?.postMessage(null);
});
