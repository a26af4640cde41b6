import { z } from "zod";
import { MAX_EMBEDDING_DIMENSIONS, SECOND_MS } from "@/lib/core/limits";
import { toUnitVector } from "@/lib/types/memory/vector";
import type { EmbeddingsConfig } from "@/lib/workspace/app";

/** The endpoint cannot be used just now. The message is safe to show to any caller. */
export class EndpointError extends Error {
  constructor(
    message: string,
    readonly status?: number,
  ) {
    super(message);
  }
}

/** Common servers take 32 inputs; OpenAI takes 8,192 tokens in each, and a token is a byte or more. */
const INPUTS_PER_REQUEST = 32;
const MAX_INPUT_BYTES = 8000;
const MIN_INPUT_BYTES = 250;
/** What servers answer to an input that is too long for the model. Some say 500. */
const REFUSALS = new Set([400, 413, 422, 500]);
const REST_AFTER_TIMEOUT_MS = 10 * SECOND_MS;

const answerSchema = z.object({
  data: z.array(
    z.object({
      index: z.int().optional(),
      embedding: z.array(z.number()).min(1).max(MAX_EMBEDDING_DIMENSIONS),
    }),
  ),
});

function startOf(text: string, bytes: number): string {
  return text.slice(0, new TextEncoder().encodeInto(text, new Uint8Array(bytes)).read);
}

function isRefusal(error: unknown): boolean {
  return error instanceof EndpointError && REFUSALS.has(error.status ?? 0);
}

/** A client of `POST /embeddings`. */
export class EmbeddingsEndpoint {
  readonly model: string;
  private readonly url: URL;
  private restsUntil = 0;

  constructor(private readonly config: EmbeddingsConfig) {
    this.model = config.model;
    this.url = new URL(config.url);
    this.url.pathname = this.url.pathname.replace(/(?:\/embeddings)?\/*$/, "/embeddings");
  }

  /** One vector for each text, or null for a text that the endpoint refuses at any length. */
  async embed(texts: string[], signal: AbortSignal): Promise<(Float32Array | null)[]> {
    const vectors: (Float32Array | null)[] = [];
    for (let start = 0; start < texts.length; start += INPUTS_PER_REQUEST) {
      const batch = texts.slice(start, start + INPUTS_PER_REQUEST);
      try {
        vectors.push(...(await this.request(batch, MAX_INPUT_BYTES, signal)));
      } catch (error) {
        if (!isRefusal(error)) throw error;
        // If it refuses this too, then the fault is not in the texts.
        await this.request(["test"], MAX_INPUT_BYTES, signal);
        for (const text of batch) vectors.push(await this.embedAsMuchAsFits(text, signal));
      }
    }
    return vectors;
  }

  private async embedAsMuchAsFits(text: string, signal: AbortSignal): Promise<Float32Array | null> {
    let bytes = Math.min(MAX_INPUT_BYTES, Buffer.byteLength(text));
    do {
      try {
        return (await this.request([text], bytes, signal))[0] ?? null;
      } catch (error) {
        if (!isRefusal(error)) throw error;
      }
      bytes >>= 1;
    } while (bytes >= MIN_INPUT_BYTES);
    return null;
  }

  private async request(
    texts: string[],
    bytes: number,
    signal: AbortSignal,
  ): Promise<(Float32Array | null)[]> {
    const input = texts.map((text) => startOf(text, bytes));
    const data = answerSchema.safeParse(await this.post(input, signal)).data?.data;
    if (data?.length !== texts.length) {
      throw new EndpointError(
        "The embeddings endpoint did not answer with a vector for each text.",
      );
    }
    return data
      .sort((a, b) => (a.index ?? 0) - (b.index ?? 0))
      .map(({ embedding }) => toUnitVector(embedding));
  }

  private async post(input: string[], signal: AbortSignal): Promise<unknown> {
    const tooSlow = "The embeddings endpoint did not answer in time.";
    // Otherwise every call would wait out its own timeout for as long as the endpoint hangs.
    if (performance.now() < this.restsUntil) throw new EndpointError(tooSlow);
    const { key, model } = this.config;
    let response: Response;
    try {
      response = await fetch(this.url, {
        method: "POST",
        headers: {
          "content-type": "application/json",
          ...(key && { authorization: `Bearer ${key}` }),
        },
        body: JSON.stringify({ model, input, encoding_format: "float" }),
        redirect: "error",
        signal,
      });
      if (response.ok) return await response.json();
      await response.body?.cancel();
    } catch (error) {
      if (error instanceof SyntaxError) return undefined;
      if (!signal.aborted) throw new EndpointError("The embeddings endpoint cannot be reached.");
      this.restsUntil = performance.now() + REST_AFTER_TIMEOUT_MS;
      throw new EndpointError(tooSlow);
    }
    throw new EndpointError(
      `The embeddings endpoint answered ${response.status}.`,
      response.status,
    );
  }
}
