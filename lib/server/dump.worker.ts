// Saves the parts of a backup in the folder that it is given, through a connection of its own.
import { writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { parentPort, workerData } from "node:worker_threads";
import { dump, type Part } from "@/lib/backup/dump";
import type { SavedPart } from "@/lib/backup/spool";
import { inspectStore } from "@/lib/store/inspection";
import { readConfig } from "./config";

async function save({ name, bytes }: Part, file: string): Promise<void> {
  // An asynchronous write would leak its descriptor if the worker were ended in the middle.
  writeFileSync(file, await bytes);
  parentPort?.postMessage({ name, file } satisfies SavedPart);
}

const store = await inspectStore(readConfig(dirname(import.meta.dirname), process.env, []));
let saving: Promise<void> | undefined;
await store.read(async (tx) => {
  let count = 0;
  for await (const part of dump(store, tx)) {
    // Each part is compressed while the next is read.
    await saving;
    saving = save(part, join(workerData, String(count++)));
  }
});
await store.close();
await saving;
parentPort?.postMessage(null);
