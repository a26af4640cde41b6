import { parentPort, workerData } from "node:worker_threads";
import { Shelf } from "./shelf";
import type { Call, Reply } from "./worker-client";

const shelf = new Shelf(workerData);

function answer({ id, method, input }: Call): Reply {
  try {
    return { id, result: Reflect.apply(shelf[method], shelf, input) };
  } catch (error) {
    return { id, error: String(error) };
  }
}

parentPort?.on("message", (call: Call) => parentPort?.postMessage(answer(call)));
