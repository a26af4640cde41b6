import { type Client, ok } from "@/e2e/support/client";
import type { Primitive } from "@/e2e/support/fixtures";

const BATCH = 100;

/** Stores `count` memories in order, and returns their ids. */
export async function rememberAll(
  api: Client,
  store: Primitive,
  count: number,
  memoryAt: (index: number) => object,
): Promise<string[]> {
  const ids: string[] = [];
  while (ids.length < count) {
    const length = Math.min(BATCH, count - ids.length);
    const memories = Array.from({ length }, (_, offset) => memoryAt(ids.length + offset));
    const { data } = await ok(api.post(`${store.path}/memories`, { memories }));
    ids.push(...data.map(({ id }: { id: string }) => id));
  }
  return ids;
}

const COMMON = "the I to and a you it that of is in my for with was so on have".split(" ");
const SPEAKERS = ["Ana", "Bruno", "Chloe", "Dmitri"];
const SYLLABLES = [..."bdfgklmnprtvz"].flatMap((first) => [..."aiou"].map((last) => first + last));
const VOCABULARY = 30_000;

/** Seeded talk between four speakers, with word frequencies that follow Zipf's law. */
export class MadeUpTalk {
  private seed = 1;

  turn(): string {
    const length = 8 + Math.floor(this.random() * 30);
    const words = Array.from({ length }, () =>
      this.random() < 0.45 ? this.pick(COMMON) : this.word(),
    );
    return `${this.pick(SPEAKERS)}: ${words.join(" ")}${this.random() < 0.3 ? "?" : "."}`;
  }

  question(): string {
    const about = `${this.word()} the ${this.word()} with ${this.word()} ${this.word()}`;
    return `When did ${this.pick(SPEAKERS)} ${about}?`;
  }

  vector(dimensions: number): number[] {
    return Array.from({ length: dimensions }, () => Math.round(this.random() * 2000 - 1000) / 1000);
  }

  private word(): string {
    let word = "";
    let rank = Math.floor(VOCABULARY ** this.random()) + SYLLABLES.length;
    for (; rank > 0; rank = Math.floor(rank / SYLLABLES.length)) {
      word += SYLLABLES[rank % SYLLABLES.length];
    }
    return word;
  }

  private pick(choices: string[]): string {
    return choices[Math.floor(this.random() * choices.length)] ?? "";
  }

  private random(): number {
    this.seed = (this.seed * 48_271) % 2_147_483_647;
    return this.seed / 2_147_483_647;
  }
}
