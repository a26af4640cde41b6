import { ApiError } from "@/lib/core/errors";
import type { PrimitiveType, Tool } from "@/lib/core/tools";
import { loadPrimitive, type PrimitiveContext, requireUnpaused } from "@/lib/primitives/rows";
import { type TypeDefinition, typeNamed } from "@/lib/primitives/type-definition";
import type { Reader } from "@/lib/store/store";
import { type Context, hasTool, requireAccount, requireTools } from "@/lib/workspace/callers";
import { type PlanFeature, requireFeature } from "@/lib/workspace/plans";

export interface Access {
  /** "anyone" needs no key, "key" takes any key, and "account" refuses scoped keys. */
  caller: "anyone" | "key" | "account";
  /** For a route under `/v1/primitives/{id}`: the types that it serves. */
  primitive?: PrimitiveType | "any" | ((type: TypeDefinition) => unknown);
  /** A scoped key needs all of them. */
  tools?: readonly Tool[] | ((type: TypeDefinition) => readonly Tool[]);
  /** A scoped key needs one of them; the handler checks what the call turns out to need. */
  anyTool?: readonly Tool[];
  /** A URL signed for this route stands in for its signer's key. Every other check applies. */
  takesSignedUrl?: boolean;
  feature?: PlanFeature;
  /** A data call is refused while the primitive is paused, and counts as an operation. */
  isDataCall?: boolean;
}

/** The rule for a route that reads or writes one type's data. */
export function dataCall(
  primitive: PrimitiveType,
  ...tools: [Tool, ...Tool[]]
): Access & { caller: "key"; primitive: PrimitiveType } {
  return { caller: "key", primitive, tools, isDataCall: true };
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

function requireType({ primitive: served }: Access, type: TypeDefinition): void {
  if (typeof served === "function" ? served(type) : served === "any" || served === type.name)
    return;
  const wanted =
    typeof served === "function" ? "does not apply to" : `is for type ${served}, not for`;
  throw new ApiError("wrong_type", `this route ${wanted} a primitive of type ${type.name}`);
}

/** The checks between authentication and input, in the order that the API promises. */
export async function authorise(
  tx: Reader,
  ctx: Admission,
  access: Access,
  primitiveId = "",
): Promise<void> {
  const { app, caller } = ctx;
  const { tools = [] } = access;
  if (access.caller === "account") requireAccount(caller);
  if (access.primitive) {
    ctx.primitive = await loadPrimitive(tx, primitiveId, caller);
    const type = typeNamed(app, ctx.primitive.type);
    requireType(access, type);
    requireTools(caller, typeof tools === "function" ? tools(type) : tools);
  } else {
    requireTools(caller, tools as readonly Tool[]);
  }
  if (access.anyTool?.some((tool) => hasTool(caller, tool)) === false) {
    throw new ApiError("forbidden", `this key lacks the tool "${access.anyTool.join('" or "')}"`);
  }
  if (access.feature) await requireFeature(tx, access.feature);
  if (access.isDataCall && ctx.primitive) requireUnpaused(ctx.primitive);
}
