import assert from "node:assert/strict";
import { type Client, ok } from "@/e2e/support/client";
import { createGroup, createPrimitive } from "@/e2e/support/fixtures";
import type { Random } from "../random";
import { Agent } from "./agent";
import { KINDS, type Type } from "./kinds";
import * as moves from "./moves";

const COUNTING_CALLERS = 4;

interface Role {
  group: string;
  types: Type[];
  menu: moves.Move[];
}

const { put, putMany, removeFolder, snapshot, restore, forkAnd, transaction } = moves;
const EVERYDAY = [put, put, put, removeFolder, removeFolder, snapshot, restore, forkAnd(put)];
const BULK = [putMany, removeFolder, snapshot, restore, forkAnd(putMany), forkAnd(put)];
const ROLES: Role[] = [
  ...(Object.keys(KINDS) as Type[]).map((type) => ({
    group: type,
    types: [type],
    menu: type === "queue" ? [...EVERYDAY, moves.workJobs] : EVERYDAY,
  })),
  { group: "bulk-kv", types: ["kv"], menu: BULK },
  { group: "bulk-fs", types: ["fs"], menu: BULK },
  {
    group: "transactions",
    types: ["kv", "fs", "queue", "memory"],
    menu: [transaction, removeFolder, removeFolder, removeFolder, moves.rewindGroup],
  },
];

/** A mixed load on all seven types, which knows what the server must hold afterwards. */
export class Load {
  /** How the calls that got no answer turned out. */
  readonly unanswered = { done: 0, undone: 0 };
  private readonly agents = new Map<Agent, Role>();
  /** Several callers raise one counter, so that their writes share commits. */
  private readonly counter = { path: "", least: 0, most: 0, answered: 0 };

  static async prepare(api: Client, random: Random): Promise<Load> {
    const load = new Load();
    for (const role of ROLES) {
      await createGroup(api, { name: role.group });
      const agent = new Agent(role.group, random.branch(role.group), api);
      for (const type of role.types) await moves.create(agent, type);
      load.agents.set(agent, role);
    }
    load.counter.path = (await createPrimitive(api, "kv")).path;
    await ok(api.put(`${load.counter.path}/keys/count`, { value: 0 }));
    return load;
  }

  get answered(): number {
    return [...this.agents.keys()].reduce(
      (sum, agent) => sum + agent.answered,
      this.counter.answered,
    );
  }

  /** Runs until `signal` aborts, or until an error that is not expected. */
  async run(
    api: Client,
    signal: AbortSignal,
    isExpected: (error: Error) => boolean,
  ): Promise<void> {
    const steps = Array.from({ length: COUNTING_CALLERS }, () => () => this.count(api));
    for (const [agent, { menu }] of this.agents) {
      agent.api = api;
      steps.push(async () => {
        await agent.random.pick(menu)(agent, agent.random.pick(Object.keys(agent.world)));
      });
    }
    const repeat = async (step: () => Promise<void>): Promise<void> => {
      while (!signal.aborted)
        await step().catch((error) => isExpected(error) || Promise.reject(error));
    };
    await Promise.all(steps.map(repeat));
  }

  async verify(api: Client): Promise<void> {
    const agents = [...this.agents.keys()];
    for (const agent of agents) agent.api = api;
    for (const outcome of await Promise.all(agents.map((agent) => agent.verify()))) {
      if (outcome) this.unanswered[outcome]++;
    }
    const { path, least, most } = this.counter;
    const { value } = await ok(api.get(`${path}/keys/count`));
    assert.ok(least <= value && value <= most, `the counter is ${value}, not ${least} to ${most}`);
    Object.assign(this.counter, { least: value, most: value });
  }

  private async count(api: Client): Promise<void> {
    const { counter } = this;
    counter.most++;
    const answer = await api.post(`${counter.path}/incr`, { key: "count" });
    if (answer.status !== 200) counter.most--;
    await ok(answer);
    counter.least++;
    counter.answered++;
  }
}
