import { z } from "zod";
import { flag, ifVersion, key, queryInteger, refuse, timestamp } from "@/lib/core/fields";
import { MAX_EDIT_BYTES, MAX_GLOB_CHARS, MAX_PATTERN_CHARS } from "@/lib/core/limits";
import { keyCursor, pageLimit, pageOf } from "@/lib/core/pages";

export const path = key.refine(
  (text) => !/\/(?:\/|$)/.test(text),
  'must not have an empty segment or end with "/"',
);

/** Read as the prefix of the paths in it: "" for the root, or else with a final slash. */
const dir = z
  .string()
  .nullish()
  .transform((text) => text?.replace(/^\.(?:\/|$)|\/$/g, "") || undefined)
  .pipe(path.optional())
  .transform((text) => (text === undefined ? "" : `${text}/`))
  .describe("A directory; the root by default.");

const glob = z
  .string()
  .max(MAX_GLOB_CHARS)
  .nullish()
  .describe('Such as "src/**/*.{ts,tsx}", from `dir`. Without a "/", it is matched with names.');

const text = z
  .string()
  .refine((given) => given.isWellFormed(), "must not contain a lone surrogate")
  .refine((given) => Buffer.byteLength(given) <= MAX_EDIT_BYTES, {
    error: `must be at most ${MAX_EDIT_BYTES} bytes`,
    params: { code: "payload_too_large" },
  });

const entryType = z.enum(["file", "dir"]);

export const FileInfo = z.object({
  path: z.string(),
  type: entryType,
  size: z.int().describe("In bytes; 0 for a directory."),
  content_type: z.string().nullable(),
  sha256: z.string().nullable(),
  version: z.int().nullable().describe("Null, like the times, for a directory not made by mkdir."),
  created_at: timestamp.nullable(),
  updated_at: timestamp.nullable(),
});
export type FileInfo = z.infer<typeof FileInfo>;

export const FilePage = pageOf(FileInfo);
export type FilePage = z.infer<typeof FilePage>;

export const PathParams = z.object({ path });
export const OnePath = z.strictObject({ path });

export const PutFile = z.strictObject({ if_version: queryInteger.pipe(ifVersion).optional() });

export const DeleteFile = PutFile.extend({ recursive: flag });

export const DeletedFiles = z.object({ deleted: z.int().describe("A count of files.") });
export type DeletedFiles = z.infer<typeof DeletedFiles>;

export const GetFile = z.strictObject({
  lines: z
    .string()
    .transform((given, context) => {
      const [, from, dash, to] = /^(\d+)(?:(-)(\d*))?$/.exec(given) ?? [];
      const first = Number(from);
      const last = dash ? Number(to || Number.POSITIVE_INFINITY) : first;
      if (first >= 1 && last >= first) return { first, last };
      return refuse(context, 'must be like "10-40", "10-" or "10", counting from 1');
    })
    .optional()
    .describe('Only these lines: "10-40", "10-" or "10".'),
});

export const ListFiles = z.strictObject({
  dir,
  recursive: flag,
  glob,
  type: entryType.optional(),
  limit: pageLimit(),
  cursor: keyCursor,
});
export type ListFiles = z.infer<typeof ListFiles>;

export const EditFile = z.strictObject({
  path,
  old: text.min(1, "must not be empty").describe("Literal text, which must occur exactly once."),
  new: text,
  all: z.boolean().nullish().describe("Replace every occurrence."),
  if_version: ifVersion.nullish(),
});
export type EditFile = z.infer<typeof EditFile>;

/** The body of an append, and of a write in a transaction. */
export const FileText = z.strictObject({ path, text, if_version: ifVersion.nullish() });
export type FileText = z.infer<typeof FileText>;

export const Transfer = z.strictObject({
  from: path,
  to: path.describe("The new path in full, not a directory to put it in."),
  overwrite: z.boolean().nullish().describe("Replace a file, or merge into a directory."),
});
export type Transfer = z.infer<typeof Transfer>;

export const Grep = z.strictObject({
  pattern: z.string().min(1).max(MAX_PATTERN_CHARS).describe("A regular expression, as in RE2."),
  dir,
  glob,
  ignore_case: z.boolean().nullish(),
  literal: z.boolean().nullish().describe("Take the pattern as plain text."),
  limit: z
    .int()
    .nullish()
    .transform((limit) => limit?.toString())
    .pipe(pageLimit()),
  cursor: z
    .string()
    .nullish()
    .transform((cursor) => cursor ?? undefined)
    .pipe(keyCursor),
});
export type Grep = z.infer<typeof Grep>;

export const GrepMatch = z.object({
  path: z.string(),
  line: z.int().describe("Counting from 1."),
  text: z.string().describe("The line, without its line end."),
  truncated: z.literal(true).optional().describe("The text is only the part around the match."),
});
export type GrepMatch = z.infer<typeof GrepMatch>;

export const GrepPage = pageOf(GrepMatch);
export type GrepPage = z.infer<typeof GrepPage>;

export const ArchiveQuery = z.strictObject({ dir });

export const Unpacked = z.object({
  files: z.int().describe("How many were written."),
  skipped: z.array(z.string()).describe("The paths of links, devices and pipes."),
});
export type Unpacked = z.infer<typeof Unpacked>;
