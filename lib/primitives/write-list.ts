import { KIB } from "@/lib/core/limits";
import { firstThatFit } from "@/lib/history/slices";
import type { Change } from "@/lib/workspace/audit";
import { writeData } from "./data";
import type { Draft } from "./draft";
import { writeLarge } from "./large-write";
import type { PrimitiveContext } from "./rows";

const STEP_BYTES = 128 * KIB;

export interface ListWrite<Input, Result> {
  bytesOf(input: Input): number;
  /** Stores a part of the list, which starts at `offset`, and gives a result for each of it. */
  apply(draft: Draft, part: Input[], offset: number): Promise<Result[]>;
  changeOf(answer: { data: Result[] }): Change | undefined;
}

/** Stores a batch, whole or not at all. A heavy one is a large write, so that others need not wait. */
export function writeList<Input, Result>(
  ctx: PrimitiveContext,
  inputs: Input[],
  { bytesOf, apply, changeOf }: ListWrite<Input, Result>,
): Promise<{ data: Result[] }> {
  if (firstThatFit(inputs, bytesOf).length === inputs.length) {
    return writeData(ctx, changeOf, async (draft) => ({ data: await apply(draft, inputs, 0) }));
  }
  return writeLarge<{ data: Result[] }>(
    ctx,
    (answer) => changeOf(answer) ?? {},
    async function* (first) {
      const data: Result[] = [];
      for (let draft = first; ; draft = yield) {
        const part = firstThatFit(inputs.slice(data.length), bytesOf, STEP_BYTES);
        data.push(...(await apply(draft, part, data.length)));
        if (data.length === inputs.length) return { data };
      }
    },
  );
}
