import { createReadStream } from "node:fs";
import type { Agent } from "node:http";
import type { Duplex } from "node:stream";
import { Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import type { S3, S3ServiceException } from "@aws-sdk/client-s3";
import { ApiError } from "@/lib/core/errors";
import { ignoreLateErrors } from "@/lib/core/late-errors";
import { MIB, MINUTE_MS, SECOND_MS } from "@/lib/core/limits";
import { type BlobStore, type ByteRange, blobPath, MARKER } from "./blob-store";
import type { S3Settings } from "./s3-url";

/** An upload holds four parts in memory. S3 takes 10,000, of 5 MiB or more. */
const PART_BYTES = 8 * MIB;
/** A service that says nothing for this long, twice running, is taken to be away. */
const SILENCE_MS = 4 * SECOND_MS;
/** S3 may take minutes to join an upload's parts. */
const UPLOAD_SILENCE_MS = 5 * MINUTE_MS;

function statusOf(error: unknown): number | undefined {
  return (error as Partial<S3ServiceException>).$metadata?.httpStatusCode;
}

/** No answer, or one that blames the service, is passing. A refusal is for the operator to see. */
function fail(error: unknown): never {
  const { name, code = name } = error as NodeJS.ErrnoException;
  const status = statusOf(error) ?? 0;
  const isBusy = status === 408 || status === 429 || name === "RequestTimeout";
  if (status >= 300 && status < 500 && !isBusy) throw error;
  throw new ApiError("unavailable", `the blob store is away (${code}); try again shortly`, {
    headers: { "retry-after": "1" },
  });
}

/** It has no cap on sockets, or slow downloads would keep other calls waiting until they timed out. */
function newAgent(protocol: { Agent: typeof Agent }): Agent {
  const agent = new protocol.Agent({ keepAlive: true });
  const connect = agent.createConnection.bind(agent);
  agent.createConnection = (...options) => ignoreLateErrors(connect(...options) as Duplex);
  return agent;
}

/** Blobs as objects, on any service that speaks S3. */
export class S3Blobs implements BlobStore {
  readonly place: string;

  private constructor(
    private readonly settings: S3Settings,
    private readonly client: S3,
    private readonly uploadClient: S3,
  ) {
    this.place = `s3://${settings.bucket}/${settings.prefix}`;
  }

  /** The SDK is loaded only here, as that takes longer than the rest of a start. */
  static async open(settings: S3Settings): Promise<S3Blobs> {
    // The warning is about later releases of the SDK, which an operator does not choose.
    process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED = "true";
    const { S3 } = await import("@aws-sdk/client-s3");
    const httpAgent = newAgent(await import("node:http"));
    const httpsAgent = newAgent(await import("node:https"));
    const connect = (socketTimeout: number, maxAttempts: number): S3 =>
      new S3({
        ...settings,
        maxAttempts,
        // The mode `auto` would ask the network where this machine is.
        defaultsMode: "standard",
        ignoreConfiguredEndpointUrls: true,
        // Many services refuse the newer checksums. The signature covers each body's SHA-256.
        requestChecksumCalculation: "WHEN_REQUIRED",
        responseChecksumValidation: "WHEN_REQUIRED",
        expectContinueHeader: false,
        requestHandler: {
          connectionTimeout: SILENCE_MS,
          socketTimeout,
          httpAgent,
          httpsAgent,
        },
      });
    return new S3Blobs(settings, connect(SILENCE_MS, 2), connect(UPLOAD_SILENCE_MS, 3));
  }

  /** Unlike HEAD, a GET tells a missing bucket from a missing object, and says why it is refused. */
  async probe(): Promise<void> {
    try {
      const { Body } = await this.client.getObject(this.locate(MARKER));
      await Body?.transformToString();
    } catch (error) {
      if ((error as Error).name !== "NoSuchKey") throw error;
    }
  }

  async put(hash: string, file: string): Promise<void> {
    const { Upload } = await import("@aws-sdk/lib-storage");
    const Body = createReadStream(file, { highWaterMark: MIB });
    const params = { ...this.locate(hash), Body };
    const upload = new Upload({ client: this.uploadClient, params, partSize: PART_BYTES });
    const ended = new AbortController();
    try {
      await Promise.race([upload.done(), this.failOnceAway(ended.signal)]).catch(fail);
    } finally {
      ended.abort();
      await upload.abort();
      Body.destroy();
    }
  }

  read(hash: string, range: ByteRange): Readable {
    return Readable.from(this.chunks(hash, range), { objectMode: false });
  }

  size(hash: string): Promise<number | undefined> {
    return this.client.headObject(this.locate(hash)).then(
      ({ ContentLength }) => ContentLength,
      (error) => (statusOf(error) === 404 ? undefined : fail(error)),
    );
  }

  async remove(hash: string): Promise<void> {
    // S3 answers 204 for a missing object, but some of its kind answer 404.
    await this.client
      .deleteObject(this.locate(hash))
      .catch((error) => statusOf(error) === 404 || fail(error));
  }

  /** A connection times out while our own caller is slow, so one that got anywhere is resumed. */
  private async *chunks(hash: string, { start, end }: ByteRange): AsyncGenerator<Buffer> {
    for (let next = start; next <= end; ) {
      const first = next;
      try {
        const Range = `bytes=${first}-${end}`;
        const { Body } = await this.client.getObject({ ...this.locate(hash), Range });
        for await (const chunk of Body as Readable) {
          next += chunk.length;
          yield chunk;
        }
      } catch (error) {
        if (next === first) fail(error);
      }
      if (next === first) throw new Error(`the blob ${hash} is cut short`);
    }
  }

  /** A silent upload may be slow or lost. Asking something quick meanwhile tells which. */
  private async failOnceAway(signal: AbortSignal): Promise<never> {
    for (;;) {
      await sleep(SILENCE_MS / 2, undefined, { signal });
      await this.probe();
    }
  }

  private locate(hash: string): { Bucket: string; Key: string } {
    return { Bucket: this.settings.bucket, Key: this.settings.prefix + blobPath(hash) };
  }
}
