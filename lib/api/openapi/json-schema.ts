import { z } from "zod";
import type { JsonSchema } from "@/lib/core/openapi";
import * as primitives from "@/lib/primitives/schemas";
import * as timeTravel from "@/lib/primitives/time-travel/schemas";
import * as db from "@/lib/types/db/schemas";
import * as fs from "@/lib/types/fs/schemas";
import * as kv from "@/lib/types/kv/schemas";
import * as memory from "@/lib/types/memory/schemas";
import * as queue from "@/lib/types/queue/schemas";
import * as storage from "@/lib/types/storage/schemas";
import * as vault from "@/lib/types/vault/schemas";
import * as workspace from "@/lib/workspace/schemas";

/** An answer's shape is known by the name that it is exported under. */
const NAMES = new Map<unknown, string>(
  [primitives, timeTravel, workspace, db, fs, kv, memory, queue, storage, vault]
    .flatMap((schemas) => Object.entries(schemas))
    .filter(([name]) => /^[A-Z]/.test(name))
    .map(([name, schema]) => [schema, name]),
);

/** Drops what zod says of every integer, and of the text that a query's integer is read from. */
function tidy(schema: JsonSchema): void {
  if (schema.minimum === Number.MIN_SAFE_INTEGER) delete schema.minimum;
  if (schema.maximum === Number.MAX_SAFE_INTEGER) delete schema.maximum;
  if (schema.type === "integer" || schema.format) delete schema.pattern;
}

/** What a caller may send, with no references. */
export function inputSchema(schema: z.core.$ZodType): JsonSchema {
  const { $schema: _, ...json } = z.toJSONSchema(schema, {
    io: "input",
    unrepresentable: "any",
    override({
      zodSchema: {
        _zod: { def },
      },
      jsonSchema,
    }) {
      tidy(jsonSchema);
      // `batchOf` checks a list's length in one step and its items in the next.
      if (def.type === "pipe" && def.out instanceof z.ZodArray) {
        jsonSchema.items = inputSchema(def.out.element);
      }
    },
  });
  return json;
}

/** What the server answers. The named shapes in it are added to `components`, and referred to. */
export function answerSchema(
  schema: z.ZodType,
  components: Record<string, JsonSchema>,
): JsonSchema {
  const metadata = z.registry<z.GlobalMeta>();
  metadata.get = (part) => ({ ...z.globalRegistry.get(part), id: NAMES.get(part) });
  // The root of a schema is never made a reference, so it gets a parent.
  const json = z.toJSONSchema(z.array(schema), {
    unrepresentable: "any",
    metadata,
    override: ({ jsonSchema }) => tidy(jsonSchema),
  });
  const { items, $defs } = JSON.parse(
    JSON.stringify(json).replaceAll('"#/$defs/', '"#/components/schemas/'),
  );
  Object.assign(components, $defs);
  return items;
}
