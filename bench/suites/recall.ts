// How often recall finds the evidence for a question: `npm run bench -- recall FILE.jsonl`.
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { benchServer, type Figure, progress } from "@/bench/harness";
import { rememberAll } from "@/bench/memory-data";
import { plainFts } from "@/bench/plain-fts";
import { type Client, ok } from "@/e2e/support/client";
import { createPrimitive } from "@/e2e/support/fixtures";

/** One line of the file. */
interface Conversation {
  turns: { id: string; text: string; thread?: string; occurred_at?: number }[];
  questions: { query: string; evidence: string[] }[];
}

/** Gives the places in `turns` of the ten best matches. */
type Search = (query: string) => number[] | Promise<number[]>;

async function served(api: Client, { turns }: Conversation): Promise<Search> {
  const store = await createPrimitive(api, "memory");
  const ids = await rememberAll(api, store, turns.length, (index) => ({
    text: turns[index]?.text,
    thread: turns[index]?.thread,
    occurred_at: turns[index]?.occurred_at,
  }));
  return async (query) => {
    const { data } = await ok(api.post(`${store.path}/recall`, { query, limit: 10 }));
    return data.map(({ id }: { id: string }) => ids.indexOf(id));
  };
}

/** For each question, the share of its evidence that was found. */
async function sharesFound({ turns, questions }: Conversation, search: Search): Promise<number[]> {
  const shares: number[] = [];
  for (const { query, evidence } of questions.filter((each) => each.evidence.length > 0)) {
    const found = new Set((await search(query)).map((index) => turns[index]?.id));
    shares.push(evidence.filter((id) => found.has(id)).length / evidence.length);
  }
  return shares;
}

function mean(values: number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}

export default async function recall(files: string[]): Promise<Figure[]> {
  if (files.length === 0) progress("Skipped: name a file of conversations (see docs/memory.md).");
  const figures: Figure[] = [];
  for (const file of files) {
    const { api } = await benchServer();
    const lines = readFileSync(file, "utf8").trim().split("\n");
    const ours: number[] = [];
    const plain: number[] = [];
    for (const [index, line] of lines.entries()) {
      const conversation: Conversation = JSON.parse(line);
      const texts = conversation.turns.map((turn) => turn.text);
      const shares = await sharesFound(conversation, await served(api, conversation));
      progress(`Conversation ${index + 1}: ${mean(shares).toFixed(3)} over ${shares.length}`);
      ours.push(...shares);
      plain.push(...(await sharesFound(conversation, plainFts(texts))));
    }
    const figure = { name: `Recall@10, ${basename(file)}`, unit: "", value: mean(ours) };
    figures.push(
      { ...figure, target: { atLeast: 0.75 } },
      { ...figure, peer: { name: "plain FTS5", value: mean(plain) } },
    );
  }
  return figures;
}
