import { ApiError } from "@/lib/core/errors";
import type { PrimitiveType, Tool } from "@/lib/core/tools";
import {
  loadPrimitive,
  type PrimitiveContext,
  requireUnexpired,
  requireUnpaused,
} from "@/lib/primitives/rows";
import { type TypeDefinition, typeNamed } from "@/lib/primitives/type-definition";
import type { Reader } from "@/lib/store/store";
import {
  type Context,
  hasTool,
  isAccount,
  requireAccount,
  requireReach,
  requireTools,
} from "@/lib/workspace/callers";
import { type PlanFeature, requireFeature } from "@/lib/workspace/plans";
import type { Incoming } from "./definition";
import { decodeParams } from "./url-input";

type Tools = readonly Tool[] | ((type: TypeDefinition) => readonly Tool[]);

export interface Access {
  /** "anyone" needs no key, "key" takes any key, and "account" refuses scoped keys. */
  caller: "anyone" | "key" | "account";
  /** For a route under `/v1/primitives/{id}`: the types that it serves. */
  primitive?: PrimitiveType | "any" | ((type: TypeDefinition) => unknown);
  /** A scoped key needs all of them. */
  tools?: Tools;
  /** A scoped key needs one of them; the handler checks what the call turns out to need. */
  anyTool?: Tools;
  /** Which tools it needs depends on its input, so the handler checks them. */
  toolsByInput?: true;
  /** A URL signed for this route stands in for its signer's key. Every other check applies. */
  takesSignedUrl?: boolean;
  feature?: PlanFeature;
  /** A data call is refused while the primitive is paused, and counts as an operation. */
  isDataCall?: boolean;
  /** The route takes `snapshot`, in its query or its body. */
  readsSnapshots?: boolean;
  /** An account key may make this data call while the primitive is paused. */
  inspectsPaused?: boolean;
  /** For a route under `/v1/groups/{name}`: a scoped key may name only its own. */
  group?: true;
}

/** The rule for a route that reads or writes one type's data. */
export function dataCall(
  primitive: PrimitiveType,
  ...tools: [Tool, ...Tool[]]
): Access & { caller: "key"; primitive: PrimitiveType } {
  return { caller: "key", primitive, tools, isDataCall: true };
}

/** Like `dataCall`, for a route that only reads, and so can read a snapshot too. */
export function dataRead(...rule: Parameters<typeof dataCall>): ReturnType<typeof dataCall> {
  return { ...dataCall(...rule), readsSnapshots: true };
}

/** Like `dataCall`, for a route that any one of the tools opens. */
export function dataCallWithAny(
  primitive: PrimitiveType,
  ...anyTool: [Tool, ...Tool[]]
): Access & { caller: "key"; primitive: PrimitiveType } {
  return { caller: "key", primitive, anyTool, isDataCall: true };
}

/** A context in the making: it gains its primitive once that is known to be in reach. */
export type Admission = Context & Partial<PrimitiveContext>;

export function serves({ primitive: served }: Access, type: TypeDefinition): boolean {
  return typeof served === "function"
    ? Boolean(served(type))
    : served === "any" || served === type.name;
}

function requireType(access: Access, type: TypeDefinition): void {
  if (serves(access, type)) return;
  const served = access.primitive;
  const wanted =
    typeof served === "function" ? "does not apply to" : `is for type ${served}, not for`;
  throw new ApiError("wrong_type", `this route ${wanted} a primitive of type ${type.name}`);
}

export function toolsFor(tools: Tools = [], type?: TypeDefinition): readonly Tool[] {
  return typeof tools === "function" ? tools(type as TypeDefinition) : tools;
}

/** The checks between authentication and input, in the order that the API promises. */
export async function authorise(
  tx: Reader,
  ctx: Admission,
  access: Access,
  { id = "", name = "" }: Incoming["params"],
): Promise<void> {
  const { app, caller } = ctx;
  if (access.caller === "account") requireAccount(caller);
  if (access.group) requireReach(caller, decodeParams({ name }).name as string);
  let type: TypeDefinition | undefined;
  if (access.primitive) {
    ctx.primitive = requireUnexpired(await loadPrimitive(tx, id, caller), app.now());
    type = typeNamed(app, ctx.primitive.type);
    requireType(access, type);
  }
  requireTools(caller, toolsFor(access.tools, type));
  const openers = toolsFor(access.anyTool, type);
  if (openers.length > 0 && !openers.some((tool) => hasTool(caller, tool))) {
    throw new ApiError("forbidden", `this key lacks the tool "${openers.join('" or "')}"`);
  }
  if (access.feature) await requireFeature(tx, access.feature);
  // Whether a snapshot is being read is not known until the input is.
  const mayInspect = isAccount(caller) && (access.inspectsPaused || access.readsSnapshots);
  if (access.isDataCall && ctx.primitive && !mayInspect) requireUnpaused(ctx.primitive);
}
