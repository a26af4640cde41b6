import { parentPort, workerData } from "node:worker_threads";
import { Shelf } from "./shelf";
import type { Call, Reply } from "./worker-client";

const shelf = new Shelf(workerData);

async function answer({ id, method, input }: Call): Promise<Reply> {
  try {
    return { id, result: await Reflect.apply(shelf[method], shelf, input) };
  } catch (error) {
    return { id, error: String(error) };
  }
}

parentPort?.on("message", async (call: Call) => parentPort?.postMessage(await answer(call)));
