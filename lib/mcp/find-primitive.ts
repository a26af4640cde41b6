import { ApiError, quote } from "@/lib/core/errors";
import { PRIMITIVE_TYPES } from "@/lib/core/tools";
import { listPrimitives } from "@/lib/primitives/read";
import type { App } from "@/lib/workspace/app";
import { type Caller, requireReach } from "@/lib/workspace/callers";
import { FINDER } from "./catalog";
import type { ToolOperation } from "./operations";

const ID = /^[0-7][0-9a-hjkmnp-tv-z]{25}$/;
const REFERENCE = /^(?:([^/]+)\/)?(?:([a-z]+):)?(.*)$/s;

export function homeGroup(caller: Caller): string {
  return caller.group ?? "default";
}

/** The id for an id, or for a name with an optional `group/` and `type:` before it. */
export async function findPrimitive(
  app: App,
  caller: Caller,
  reference: string,
  { described }: ToolOperation,
): Promise<string> {
  if (ID.test(reference)) return reference;
  const [, group = homeGroup(caller), type, name] = REFERENCE.exec(reference) as RegExpExecArray;
  requireReach(caller, group);
  const query = { group, name, limit: PRIMITIVE_TYPES.length, cursor: undefined };
  const { data } = await listPrimitives({ app, caller, action: "primitive.list" }, query);
  const named = data.filter((info) => info.name === name && (!type || info.type === type));
  const served = described["x-tools"];
  const fitting = named.filter((info) => "*" in served || info.type in served);
  if (fitting.length > 1) {
    const choices = fitting.map((info) => `"${info.type}:${name}"`).join(" or ");
    throw new ApiError("conflict", `primitive: several have that name; give an id, or ${choices}`);
  }
  // One of another type is for the route to refuse.
  const found = fitting[0] ?? named[0];
  if (found) return found.id;
  throw new ApiError(
    "not_found",
    `primitive: the group ${quote(group)} has none named ${quote(reference)}; ${FINDER} shows what there is`,
  );
}
