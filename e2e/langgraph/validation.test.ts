import { randomUUID } from "node:crypto";
import { deltaChannelHistoryTests, validate } from "@langchain/langgraph-checkpoint-validation";
import * as vitest from "vitest";
import { useServer } from "@/e2e/support/vitest";
import { Primitives } from "@/lib/client";
import { PrimitivesSaver } from "@/lib/langgraph";

// The suite expects the test runner's functions as globals.
Object.assign(globalThis, vitest);

const { url, accountKey } = await useServer();
const client = new Primitives({ url, key: accountKey });
const initializer = {
  checkpointerName: "PrimitivesSaver",
  createCheckpointer: async () => new PrimitivesSaver(await client.create("db", randomUUID())),
};

validate(initializer);
deltaChannelHistoryTests(initializer);
