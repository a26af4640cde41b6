// Writes of a single item. Those that wait for the same commit are made as one: they share a draft,
// a look-up and a write of the store, so a busy primitive costs a few round trips per commit.
import { MIB } from "@/lib/core/limits";
import type { Part } from "@/lib/history/view";
import type { Writer } from "@/lib/store/store";
import { defineService } from "@/lib/workspace/app";
import { writeAs } from "@/lib/workspace/callers";
import { openDraft, recordChange } from "./data";
import type { Draft } from "./draft";
import { findSlot, ItemChanges, readSlots, type Slot } from "./items";
import type { PrimitiveContext } from "./rows";
import { inTurn } from "./turns";

const MAX_PARTY_WRITES = 64;
const MAX_PARTY_BYTES = MIB;

/** A change that needs nothing but the item's own slot. */
export interface ItemWrite<T, Attrs = unknown> {
  key: string;
  /** How much of the old item it reads. Default "meta". */
  part?: Part;
  /** About how many it stores, if that can be many. */
  bytes?: number;
  /** It must not fail once it has made its change. */
  make(slot: Slot<Attrs>, changes: ItemChanges): T;
}

interface Member {
  ctx: PrimitiveContext;
  write: ItemWrite<unknown>;
  resolve(result: unknown): void;
  reject(error: unknown): void;
}

/** One API key's writes of one kind, to one primitive. */
interface Party {
  members: Member[];
  bytes: number;
}

/** Those that can still be joined. */
const gathering = defineService("item writes", () => new Map<string, Party>());

/** Gives, for each member, what answers it once the commit is durable. */
async function writeAll(
  tx: Writer,
  first: PrimitiveContext,
  members: Member[],
): Promise<(() => void)[]> {
  const draft = await openDraft(tx, first);
  const keys = members.map(({ write }) => write.key);
  const part = members.some(({ write }) => write.part === "whole") ? "whole" : "meta";
  const slots = await readSlots(draft.head, keys, draft.now, part);
  const changes = new ItemChanges(draft);
  const answers: (() => void)[] = [];
  let hasChanged = false;
  for (const [index, { ctx, write, resolve, reject }] of members.entries()) {
    let result: unknown;
    try {
      result = write.make(changes.latest(slots[index] as Slot), changes);
    } catch (error) {
      answers.push(() => reject(error));
      continue;
    }
    hasChanged = true;
    await recordChange(draft, ctx, { targets: [write.key] });
    if (ctx.remember) await ctx.remember(tx, result);
    answers.push(() => resolve(result));
  }
  await changes.apply();
  if (hasChanged) await draft.save();
  return answers;
}

async function lead(ctx: PrimitiveContext, name: string, party: Party): Promise<void> {
  const { app, primitive } = ctx;
  function close(): Member[] {
    if (gathering(app).get(name) === party) gathering(app).delete(name);
    return party.members;
  }
  try {
    const answers = await inTurn(app, [primitive.id], () =>
      writeAs(ctx, (tx) => writeAll(tx, ctx, close()), primitive),
    );
    for (const answer of answers) answer();
  } catch (error) {
    for (const { reject } of close()) reject(error);
  }
}

/** One atomic, durable and audited write, as `writeData` is. */
export function writeItem<T, Attrs>(ctx: PrimitiveContext, write: ItemWrite<T, Attrs>): Promise<T> {
  return new Promise((resolve, reject) => {
    const member = { ctx, write, resolve, reject } as Member;
    const { bytes = 0 } = write;
    const name = `${ctx.primitive.id} ${ctx.caller.id} ${ctx.action}`;
    const party = gathering(ctx.app).get(name);
    if (
      party &&
      party.members.length < MAX_PARTY_WRITES &&
      party.bytes + bytes <= MAX_PARTY_BYTES
    ) {
      party.members.push(member);
      party.bytes += bytes;
    } else {
      const own = { members: [member], bytes };
      gathering(ctx.app).set(name, own);
      void lead(ctx, name, own);
    }
  });
}

/** The same change, as part of a larger write. */
export async function applyItemWrite<T, Attrs>(
  draft: Draft,
  write: ItemWrite<T, Attrs>,
): Promise<T> {
  const changes = new ItemChanges(draft);
  const result = write.make(await findSlot(draft, write.key, write.part), changes);
  await changes.apply();
  return result;
}
