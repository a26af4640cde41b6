import assert from "node:assert/strict";
import { isDeepStrictEqual } from "node:util";
import { type Answer, type Client, listAll, ok } from "@/e2e/support/client";
import { SnapshotClient } from "@/e2e/support/snapshot-client";
import type { Random } from "../random";
import { type Contents, KINDS, type Type } from "./kinds";

export interface Primitive {
  type: Type;
  contents: Contents;
  snapshots: Record<string, Contents>;
}

/** A group's primitives, by name. It is never changed in place. */
export type World = Record<string, Primitive>;

/** The first few places where two worlds differ. */
function differences(expected: unknown, found: unknown, place = ""): string[] {
  if (isDeepStrictEqual(expected, found)) return [];
  if (typeof expected !== "object" || typeof found !== "object") {
    return [`${place} is ${!found ? "missing" : expected ? "different" : "extra"}`];
  }
  const [left, right] = [Object(expected), Object(found)];
  const names = Object.keys({ ...left, ...right });
  return names
    .flatMap((name) => differences(left[name], right[name], `${place} ${name}`))
    .slice(0, 5);
}

/** Makes one call at a time in a group of its own, and so knows exactly what must be there. */
export class Agent {
  world: World = {};
  answered = 0;
  /** Primitives' ids, by name. */
  readonly ids = new Map<string, string>();
  /** What the call that has no answer yet would make of the world. */
  private unanswered: { call: string; world: World } | undefined;

  constructor(
    readonly group: string,
    readonly random: Random,
    public api: Client,
  ) {}

  path(name: string): string {
    return `/v1/primitives/${this.ids.get(name)}`;
  }

  primitive(name: string): Primitive {
    return this.world[name] as Primitive;
  }

  /** Makes a call that replaces these primitives, or removes those that are `undefined`. */
  async change(call: string, changes: Partial<World>, pending: Promise<Answer>): Promise<Answer> {
    const entries = Object.entries({ ...this.world, ...changes });
    const world = Object.fromEntries(entries.filter(([, primitive]) => primitive)) as World;
    this.unanswered = { call, world };
    const answer = await pending;
    // A refusal is an answer too, and must have changed nothing.
    this.unanswered = undefined;
    await ok(answer);
    this.world = world;
    this.answered++;
    return answer;
  }

  /** Everything answered must be there, and a call with no answer whole or not at all. */
  async verify(): Promise<"done" | "undone" | undefined> {
    const { world, unanswered } = this;
    const found = await this.observe();
    this.world = found;
    this.unanswered = undefined;
    if (isDeepStrictEqual(found, world)) return unanswered && "undone";
    if (isDeepStrictEqual(found, unanswered?.world)) return "done";
    const lines = [`${this.group} does not hold what was answered:`, ...differences(world, found)];
    if (unanswered) {
      lines.push(`nor that and ${unanswered.call}:`, ...differences(unanswered.world, found));
    }
    assert.fail(lines.join("\n"));
  }

  private async observe(): Promise<World> {
    const { api } = this;
    const world: World = {};
    for (const { id, name, type } of await listAll(api, `/v1/primitives?group=${this.group}`)) {
      this.ids.set(name, id);
      const [path, { read }] = [this.path(name), KINDS[type as Type]];
      const snapshots: Primitive["snapshots"] = {};
      for (const snapshot of await listAll(api, `${path}/snapshots`)) {
        // A checkpoint's snapshots have no label.
        if (!snapshot.name) continue;
        snapshots[snapshot.name] = await read(new SnapshotClient(api, snapshot.id), path);
      }
      world[name] = { type, contents: await read(api, path), snapshots };
    }
    return world;
  }
}
