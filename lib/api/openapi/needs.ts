// A route's access rule, as data and in words.
import { isDeepStrictEqual } from "node:util";
import { type Access, serves, toolsFor } from "@/lib/api/access";
import type { NeededTools, Operation } from "@/lib/core/openapi";
import type { TypeDefinition } from "@/lib/primitives/type-definition";
import { TYPES } from "@/lib/types";

function toolsNeeded(access: Access, type?: TypeDefinition): NeededTools {
  const any = toolsFor(access.anyTool, type);
  return { all: toolsFor(access.tools, type), ...(any.length > 0 && { any }) };
}

export function toolsByType(access: Access): Operation["x-tools"] {
  if (!access.primitive) return { "*": toolsNeeded(access) };
  const served = TYPES.filter((type) => serves(access, type));
  const needs = served.map((type) => toolsNeeded(access, type));
  const isUniform = needs.every((need) => isDeepStrictEqual(need, needs[0]));
  if (served.length === TYPES.length && isUniform) return { "*": needs[0] };
  return Object.fromEntries(served.map(({ name }, index) => [name, needs[index]]));
}

function inWords({ all, any }: NeededTools): string {
  const code = (tool: string): string => `\`${tool}\``;
  const parts = [...all.map(code), ...(any ? [any.map(code).join(" or ")] : [])];
  return parts.join(" and ") || "no tool";
}

export function describeAccess(access: Access): string {
  if (access.caller === "anyone") return "Needs no key.";
  const needs = Object.entries(toolsByType(access));
  const types = needs.map(([type]) => type);
  const tools = needs.map(
    ([type, need]) => inWords(need) + (needs.length > 1 ? ` for ${type}` : ""),
  );
  return [
    types[0] !== "*" && `For primitives of type ${types.join(", ")}.`,
    access.caller === "account"
      ? "Needs an account key."
      : `A scoped key needs ${access.toolsByInput ? "the tools for all that the call does" : tools.join("; ")}.`,
    access.takesSignedUrl && "A signed URL stands in for the key.",
    access.feature && `The plan must include ${access.feature}.`,
  ]
    .filter(Boolean)
    .join(" ");
}
