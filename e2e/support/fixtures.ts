import { randomBytes } from "node:crypto";
import { type Client, ok } from "./client";

export interface Primitive {
  id: string;
  type: string;
  name: string;
  group: string;
  /** `/v1/primitives/{id}` */
  path: string;
}

export interface ApiKey {
  id: string;
  name: string;
  key: string;
  /** A client that calls with this key. */
  api: Client;
}

export function uniqueName(prefix: string): string {
  return `${prefix}-${randomBytes(5).toString("hex")}`;
}

/** Returns the new group's name. */
export async function createGroup(api: Client, fields: object = {}): Promise<string> {
  return (await ok(api.post("/v1/groups", { name: uniqueName("group"), ...fields }), 201)).name;
}

/** `fields` is `{ group, tools? }` or `{ account: true }`. */
export async function createKey(api: Client, fields: object): Promise<ApiKey> {
  const key = await ok(api.post("/v1/api-keys", { name: uniqueName("key"), ...fields }), 201);
  return { ...key, api: api.as(key.key) };
}

export async function createPrimitive(
  api: Client,
  type: string,
  group = "default",
  name = uniqueName(type),
): Promise<Primitive> {
  return withPath(await ok(api.post("/v1/primitives", { type, group, name }), 201));
}

export async function fork(api: Client, source: Primitive, fields?: object): Promise<Primitive> {
  return withPath(await ok(api.post(`${source.path}/fork`, fields), 201));
}

/** Returns the new snapshot's id. */
export async function snapshot(api: Client, primitive: Primitive, name?: string): Promise<string> {
  return (await ok(api.post(`${primitive.path}/snapshots`, { name }), 201)).id;
}

function withPath(info: Omit<Primitive, "path">): Primitive {
  return { ...info, path: `/v1/primitives/${info.id}` };
}
