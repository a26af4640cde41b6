import { z } from "zod";
import { StartupError } from "@/lib/core/errors";

export interface S3Settings {
  bucket: string;
  /** Empty, or ending in a slash. */
  prefix: string;
  endpoint: string | undefined;
  region: string;
  forcePathStyle: boolean;
  credentials: { accessKeyId: string; secretAccessKey: string; sessionToken?: string };
}

const Options = z.strictObject(
  {
    endpoint: z
      .url({ protocol: /^https?$/, error: "has an endpoint that is not an http or https URL" })
      .optional(),
    region: z.string().regex(/^[\w-]+$/, "has a region that is not a name such as eu-west-1"),
    path_style: z.stringbool("has a path_style that is neither true nor false").optional(),
  },
  "takes only the options endpoint, region and path_style",
);

export function badBlobUrl(problem: string): StartupError {
  return new StartupError(`PRIMITIVES_BLOB_URL ${problem}.`);
}

/** Never the SDK's own search, which ends by asking the network for a machine's role. */
function credentialsOf(url: URL, env: NodeJS.ProcessEnv): S3Settings["credentials"] {
  const isInUrl = url.username !== "" || url.password !== "";
  const [accessKeyId, secretAccessKey, sessionToken] = isInUrl
    ? [url.username, url.password].map(decodeURIComponent)
    : [env.AWS_ACCESS_KEY_ID, env.AWS_SECRET_ACCESS_KEY, env.AWS_SESSION_TOKEN || undefined];
  if (accessKeyId && secretAccessKey) return { accessKeyId, secretAccessKey, sessionToken };
  throw badBlobUrl(
    "needs credentials: set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or write s3://KEY:SECRET@bucket",
  );
}

/** Reads `s3://KEY:SECRET@bucket/prefix?options`. The usual AWS variables fill in what it lacks. */
export function s3Settings(url: URL, env: NodeJS.ProcessEnv): S3Settings {
  if (!url.hostname || url.port) {
    throw badBlobUrl("must name a bucket, as in s3://bucket/prefix?endpoint=https://host:9000");
  }
  const { data, error } = Options.safeParse({
    endpoint: env.AWS_ENDPOINT_URL_S3 || env.AWS_ENDPOINT_URL || undefined,
    region: env.AWS_REGION || env.AWS_DEFAULT_REGION || "us-east-1",
    ...Object.fromEntries(url.searchParams),
  });
  if (error) throw badBlobUrl(error.issues.map(({ message }) => message).join(", and "));
  const folders = decodeURIComponent(url.pathname).split("/").filter(Boolean);
  return {
    bucket: url.hostname,
    prefix: folders.map((folder) => `${folder}/`).join(""),
    endpoint: data.endpoint,
    region: data.region,
    // A service of one's own seldom has a host name for each bucket.
    forcePathStyle: data.path_style ?? data.endpoint !== undefined,
    credentials: credentialsOf(url, env),
  };
}
