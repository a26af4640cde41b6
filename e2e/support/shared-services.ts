// `npm run test:cluster` starts one PostgreSQL and one S3 server, in which each test makes a place.
import { startPostgres } from "./postgres";
import { startS3 } from "./s3";

export const { TEST_POSTGRES_URL = "", TEST_S3_ENDPOINT = "" } = process.env;
export const IN_CLUSTER = TEST_POSTGRES_URL !== "";

/** Vitest's global setup. Tests that crash PostgreSQL start their own, which does sync. */
export async function setup(): Promise<() => Promise<unknown>> {
  const [postgres, s3] = await Promise.all([
    startPostgres({ max_connections: 500, fsync: "off" }),
    startS3(),
  ]);
  process.env.TEST_POSTGRES_URL = postgres.url;
  process.env.TEST_S3_ENDPOINT = s3.endpoint;
  return () => Promise.all([postgres.dispose(), s3.dispose()]);
}
