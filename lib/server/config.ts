import { resolve } from "node:path";
import { z } from "zod";
import { StartupError } from "@/lib/core/errors";
import { MIN_ACCOUNT_KEY_CHARS } from "@/lib/core/limits";
import type { EmbeddingsConfig } from "@/lib/workspace/app";

export const masterKeyText = z
  .string()
  .trim()
  .regex(/^[0-9a-f]{64}$/i, "must be 64 hex digits")
  .transform((hex) => Buffer.from(hex, "hex"));

const headerText = z
  .string()
  .trim()
  .regex(/^[ -~]+$/, "must be printable ASCII, to fit in a header");
const PORT_RANGE = "must be a number from 0 to 65535";

const Environment = z.object({
  PORT: z.coerce
    .number(PORT_RANGE)
    .int(PORT_RANGE)
    .min(0, PORT_RANGE)
    .max(65535, PORT_RANGE)
    .default(3000),
  PRIMITIVES_HOST: z.string().default("127.0.0.1"),
  PRIMITIVES_DATA_DIR: z.string().default("data"),
  PRIMITIVES_ACCOUNT_KEY: headerText
    .min(MIN_ACCOUNT_KEY_CHARS, `must have ${MIN_ACCOUNT_KEY_CHARS} or more characters`)
    .optional(),
  PRIMITIVES_MASTER_KEY: masterKeyText.optional(),
  PRIMITIVES_LOG_LEVEL: z.enum(["debug", "info", "warn", "error", "silent"]).default("info"),
  PRIMITIVES_EMBEDDINGS_URL: z
    .url({ protocol: /^https?$/, error: "must be an http or https URL" })
    .refine((url) => !/^[^/]*\/\/[^/]*@/.test(url), "must hold no credentials")
    .optional(),
  PRIMITIVES_EMBEDDINGS_MODEL: z.string().trim().optional(),
  PRIMITIVES_EMBEDDINGS_KEY: headerText.optional(),
  PRIMITIVES_DATABASE_URL: z
    .string()
    .trim()
    .regex(/^postgres(ql)?:\/\//, "must be a postgres:// URL")
    .optional(),
  PRIMITIVES_BLOB_URL: z.string().trim().optional(),
});

export interface Config {
  /** The folder that holds `dist`, `drizzle` and `.next`. */
  root: string;
  host: string;
  port: number;
  dataDir: string;
  databaseUrl: string | undefined;
  blobUrl: string | undefined;
  accountKey: string | undefined;
  masterKey: Buffer | undefined;
  embeddings: EmbeddingsConfig | undefined;
  logLevel: string;
  isDev: boolean;
  /** Serves `/v1` through the Next.js handlers, to prove that they give the same answers. */
  routesThroughNext: boolean;
}

function embeddingsOf(env: z.infer<typeof Environment>): EmbeddingsConfig | undefined {
  const { PRIMITIVES_EMBEDDINGS_URL: url, PRIMITIVES_EMBEDDINGS_MODEL: model } = env;
  if (url && model) return { url, model, key: env.PRIMITIVES_EMBEDDINGS_KEY };
  if (!url && !model) return undefined;
  throw new StartupError("Set both PRIMITIVES_EMBEDDINGS_URL and PRIMITIVES_EMBEDDINGS_MODEL.");
}

/** On PostgreSQL, nothing may exist only in one server's data folder. */
function requireSharedSettings(env: z.infer<typeof Environment>): void {
  const missing = Object.entries({
    PRIMITIVES_MASTER_KEY: "the same 64 hex digits on every server, as from `openssl rand -hex 32`",
    PRIMITIVES_BLOB_URL: "an s3:// bucket, or a file:// folder that every server shares",
  }).filter(([name]) => env.PRIMITIVES_DATABASE_URL && !(name in env));
  if (missing.length === 0) return;
  throw new StartupError(
    missing.map(([name, value]) => `PRIMITIVES_DATABASE_URL needs ${name}: ${value}.`).join("\n"),
  );
}

export function readConfig(root: string, env: NodeJS.ProcessEnv, args: string[]): Config {
  // Compose files and shells often pass a variable that is not set as an empty one.
  const given = Object.entries(env).filter(([, value]) => value !== "");
  const { data, error } = Environment.safeParse(Object.fromEntries(given));
  if (error) {
    throw new StartupError(
      error.issues.map(({ path, message }) => `${path.join()} ${message}.`).join("\n"),
    );
  }
  requireSharedSettings(data);
  return {
    root,
    host: data.PRIMITIVES_HOST,
    port: data.PORT,
    dataDir: resolve(data.PRIMITIVES_DATA_DIR),
    databaseUrl: data.PRIMITIVES_DATABASE_URL,
    blobUrl: data.PRIMITIVES_BLOB_URL,
    accountKey: data.PRIMITIVES_ACCOUNT_KEY,
    masterKey: data.PRIMITIVES_MASTER_KEY,
    embeddings: embeddingsOf(data),
    logLevel: data.PRIMITIVES_LOG_LEVEL,
    isDev: args.includes("--dev"),
    routesThroughNext: args.includes("--next-router"),
  };
}
