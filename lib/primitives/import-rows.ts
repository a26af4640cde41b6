import { z } from "zod";
import { ApiError, fieldName } from "@/lib/core/errors";

const time = z
  .int()
  .nonnegative()
  .nullish()
  .transform((given) => given ?? undefined);

/** The columns that an import keeps if the file has them. */
export const importedTimes = { created_at: time, updated_at: time };

/** Checks a row of an uploaded table. `position` counts from 1. */
export function parseRow<Row>(
  schema: z.ZodType<Row>,
  row: unknown,
  table: string,
  position: number,
): Row {
  const { data, error } = schema.safeParse(row);
  const issue = error?.issues[0];
  if (!issue) return data as Row;
  const code = (issue.code === "custom" && issue.params?.code) || "invalid_request";
  const parts = [`row ${position} of "${table}"`, fieldName(issue.path), issue.message];
  throw new ApiError(code, parts.filter(Boolean).join(": "));
}
