// What an agent does. Each move makes its calls, and says what each does to the world.
import { listAll, ok } from "@/e2e/support/client";
import type { Agent, Primitive, World } from "./agent";
import { type Contents, contentsOf, type Item, KINDS, type Type } from "./kinds";

export type Move = (agent: Agent, name: string) => Promise<unknown>;

const FOLDERS = ["a", "b", "c"];
const MAX_PRIMITIVES_OF_TYPE = 2;

function holding(agent: Agent, name: string, contents: Contents): World {
  return { [name]: { ...agent.primitive(name), contents } };
}

function adding(agent: Agent, name: string, items: Item[]): World {
  return holding(agent, name, { ...agent.primitive(name).contents, ...contentsOf(items) });
}

function without<T>(
  record: Record<string, T>,
  isGone: (key: string) => boolean,
): Record<string, T> {
  return Object.fromEntries(Object.entries(record).filter(([key]) => !isGone(key)));
}

function newItems({ random }: Agent, type: Type, folder: string, count: number, first = 0): Item[] {
  const { onlyAdds, longestText } = KINDS[type];
  return Array.from({ length: count }, (_, index) => {
    const word = random.word();
    const length = index === 0 && random.oneIn(4) ? random.between(1, longestText) : 60;
    return {
      name: `${folder}/${onlyAdds ? word : first + index}`,
      text: word.padEnd(length, " words"),
    };
  });
}

async function putItems(agent: Agent, name: string, folder: string, items: Item[]): Promise<void> {
  const [path, kind] = [agent.path(name), KINDS[agent.primitive(name).type]];
  if (kind.prepare) await ok(kind.prepare(agent.api, path));
  await agent.change("put", adding(agent, name, items), kind.put(agent.api, path, folder, items));
}

export async function create(agent: Agent, type: Type): Promise<void> {
  const name = `${type}-${agent.random.word()}`;
  const call = agent.api.post("/v1/primitives", { name, type, group: agent.group });
  const made: Primitive = { type, contents: {}, snapshots: {} };
  agent.ids.set(name, (await agent.change("create", { [name]: made }, call)).body.id);
}

export function put(agent: Agent, name: string): Promise<void> {
  const { type } = agent.primitive(name);
  const folder = agent.random.pick(FOLDERS);
  const count = agent.random.between(1, Math.min(KINDS[type].batch, 30));
  return putItems(agent, name, folder, newItems(agent, type, folder, count));
}

/** So many that deleting, merging or folding them takes many commits. */
export async function putMany(agent: Agent, name: string): Promise<void> {
  const { type } = agent.primitive(name);
  const [folder, { batch }] = [agent.random.pick(FOLDERS), KINDS[type]];
  for (let first = 0; first < 1000; first += batch) {
    await putItems(agent, name, folder, newItems(agent, type, folder, batch, first));
  }
}

export async function removeFolder(agent: Agent, name: string): Promise<void> {
  const { type, contents } = agent.primitive(name);
  const folder = agent.random.pick(Object.keys(contents).concat("none")).split("/")[0] as string;
  if (folder === "none") return;
  const left = without(contents, (key) => key.startsWith(`${folder}/`));
  const call = KINDS[type].removeFolder(agent.api, agent.path(name), folder);
  await agent.change("removeFolder", holding(agent, name, left), call);
}

export async function workJobs(agent: Agent, name: string): Promise<void> {
  const queue = `${agent.path(name)}/queues/${agent.random.pick(FOLDERS)}`;
  const jobs: { receipt: string; body: Item }[] = (
    await ok(agent.api.post(`${queue}/receive`, { max: 10, lease: "1h" }))
  ).data;
  if (jobs.length === 0) return;
  const { contents } = agent.primitive(name);
  const left = without(contents, (key) => jobs.some(({ body }) => body.name === key));
  const call = agent.api.post(`${queue}/ack`, { receipts: jobs.map(({ receipt }) => receipt) });
  await agent.change("ack", holding(agent, name, left), call);
}

/** Takes a snapshot, and deletes the one before. */
export async function snapshot(agent: Agent, name: string): Promise<void> {
  const [list, before] = [`${agent.path(name)}/snapshots`, agent.primitive(name)];
  const label = `s-${agent.random.word()}`;
  let snapshots = { ...before.snapshots, [label]: before.contents };
  const changes = (): World => ({ [name]: { ...before, snapshots } });
  await agent.change("snapshot", changes(), agent.api.post(list, { name: label }));
  for (const old of Object.keys(before.snapshots)) {
    snapshots = without(snapshots, (key) => key === old);
    await agent.change("delete snapshot", changes(), agent.api.delete(`${list}/${old}`));
  }
}

export async function restore(agent: Agent, name: string): Promise<void> {
  const [url, before] = [`${agent.path(name)}/restore`, agent.primitive(name)];
  const [label, contents] = Object.entries(before.snapshots)[0] ?? [];
  if (!contents) return;
  const call = agent.api.post(url, { snapshot: label });
  await agent.change("restore", holding(agent, name, contents), call);
  if (agent.random.oneIn(2)) return;
  await agent.change("undo", { [name]: before }, agent.api.post(`${url}/undo`));
}

/** Forks, changes the fork and perhaps merges it. Deleting a source then folds it into its fork. */
export function forkAnd(change: Move): Move {
  return async (agent, name) => {
    const { api, random } = agent;
    const source = agent.primitive(name);
    const fork = `${source.type}-${random.word()}`;
    const call = api.post(`${agent.path(name)}/fork`, { name: fork });
    const { id } = (await agent.change("fork", { [fork]: { ...source, snapshots: {} } }, call))
      .body;
    agent.ids.set(fork, id);
    await change(agent, fork);
    if (random.oneIn(2)) await removeFolder(agent, fork);
    if (KINDS[source.type].merges && random.oneIn(2)) {
      const merged = holding(agent, name, agent.primitive(fork).contents);
      await agent.change("merge", merged, api.post(`${agent.path(name)}/merge`, { fork: id }));
    }
    for (;;) {
      const kin = Object.keys(agent.world).filter((each) => each.startsWith(source.type));
      if (kin.length < random.between(2, MAX_PRIMITIVES_OF_TYPE + 1)) return;
      const doomed = random.pick(kin);
      await agent.change("delete", { [doomed]: undefined }, api.delete(agent.path(doomed)));
    }
  };
}

/** Writes to every primitive of the group at once. */
export async function transaction(agent: Agent): Promise<void> {
  const changes: World = {};
  const operations = Object.entries(agent.world).flatMap(([name, { type }]) => {
    const folder = agent.random.pick(FOLDERS);
    const items = newItems(agent, type, folder, agent.random.between(1, 4));
    Object.assign(changes, adding(agent, name, items));
    const primitive = agent.ids.get(name);
    return KINDS[type].operations?.(folder, items).map((each) => ({ primitive, ...each }));
  });
  await agent.change("transaction", changes, agent.api.post("/v1/transactions", { operations }));
}

/** Takes a checkpoint, changes the whole group, and goes back. */
export async function rewindGroup(agent: Agent): Promise<void> {
  const { api, world } = agent;
  const group = `/v1/groups/${agent.group}`;
  for (const { id } of await listAll(api, `${group}/checkpoints`)) {
    await ok(api.delete(`${group}/checkpoints/${id}`));
  }
  const { id: checkpoint } = await ok(api.post(`${group}/checkpoints`));
  await transaction(agent);
  await agent.change("restore group", world, api.post(`${group}/restore`, { checkpoint }));
}
