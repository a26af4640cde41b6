import { z } from "zod";
import { ApiError, type ErrorCode, fieldName, quote } from "@/lib/core/errors";

type Source = "path" | "query" | "body";

const TYPE_NAMES: Record<string, string> = {
  int: "a whole number",
  array: "a list",
  object: "an object",
  boolean: "true or false",
};

/** Says what a field must be, and never repeats what it was: that may be a secret. */
function describeIssue(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.input === undefined) return "is required";
  const unit = issue.origin === "string" ? " characters" : issue.origin === "array" ? " items" : "";
  switch (issue.code) {
    case "invalid_type":
      return `must be ${TYPE_NAMES[issue.expected] ?? `a ${issue.expected}`}`;
    case "invalid_value":
      return `must be one of ${issue.values.join(", ")}`;
    case "too_small":
      return `must be ${issue.inclusive ? "at least" : "more than"} ${issue.minimum}${unit}`;
    case "too_big":
      return `must be ${issue.inclusive ? "at most" : "less than"} ${issue.maximum}${unit}`;
    default:
      return undefined;
  }
}

function errorOf(issue: z.core.$ZodIssue, source: Source): ApiError {
  const field = fieldName(issue.path);
  if (issue.code === "unrecognized_keys") {
    const kind = source === "query" ? "query parameter" : "field";
    const problem = `unknown ${kind} ${quote(issue.keys[0] ?? "")}`;
    return new ApiError("invalid_request", field ? `${field}: ${problem}` : problem);
  }
  const isOwn = issue.code === "custom";
  const code: ErrorCode = (isOwn && issue.params?.code) || "invalid_request";
  const subject = field || (isOwn ? "" : source);
  return new ApiError(code, subject ? `${subject}: ${issue.message}` : issue.message);
}

const compiledSchemas = new WeakMap<z.ZodType, z.ZodType>();

/** A faster form of a schema that lasts. It is made on first use, which keeps startup short. */
export function compiled<T>(schema: z.ZodType<T>): z.ZodType<T> {
  if (!compiledSchemas.has(schema)) compiledSchemas.set(schema, z.compile(schema));
  return compiledSchemas.get(schema) as z.ZodType<T>;
}

export function validate<T>(schema: z.ZodType<T>, input: unknown, source: Source): T {
  const result = schema.safeParse(input);
  if (result.success) return result.data;
  // Options slow every parse down, so the wording is only asked for after a failure.
  const { issues } = schema.safeParse(input, { error: describeIssue }).error ?? result.error;
  // A misspelt field also leaves a required one missing; the spelling is the cause.
  const issue = issues.find(({ code }) => code === "unrecognized_keys") ?? issues[0];
  throw errorOf(issue as z.core.$ZodIssue, source);
}
