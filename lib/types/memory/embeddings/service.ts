import { SECOND_MS } from "@/lib/core/limits";
import type { StoredVector } from "@/lib/types/memory/memories";
import { type App, defineService } from "@/lib/workspace/app";
import { EmbeddingsEndpoint, EndpointError } from "./endpoint";

/** How long a caller waits for the endpoint before the call goes on without it. */
const PATIENCE_MS = 5 * SECOND_MS;

export interface Embedded {
  /** Empty if there is no endpoint, or it failed. */
  vectors: (StoredVector | null)[];
  problem?: string;
}

class Embeddings {
  private readonly endpoint: EmbeddingsEndpoint | undefined;
  /** The primitives that may hold memories with no vector. */
  readonly unfilled = new Set<string>();
  /** By primitive, how many texts the endpoint would not take at the last try. */
  private readonly refused = new Map<string, number>();

  constructor(private readonly app: App) {
    this.endpoint = app.embeddings && new EmbeddingsEndpoint(app.embeddings);
  }

  /** Never fails for the endpoint's sake. */
  async embed(texts: string[], patienceMs = PATIENCE_MS): Promise<Embedded> {
    const { endpoint } = this;
    if (!endpoint || texts.length === 0) return { vectors: [] };
    const giveUp = new AbortController();
    const abort = (): void => giveUp.abort();
    const timer = setTimeout(abort, patienceMs);
    this.app.stopping.addEventListener("abort", abort);
    try {
      const vectors = await endpoint.embed(texts, giveUp.signal);
      return { vectors: vectors.map((values) => values && { model: endpoint.model, values }) };
    } catch (error) {
      if (!(error instanceof EndpointError)) throw error;
      return { vectors: [], problem: error.message };
    } finally {
      clearTimeout(timer);
      this.app.stopping.removeEventListener("abort", abort);
    }
  }

  /** Given how many memories lack a vector, it does nothing if all of those were refused. */
  fillLater(id: string, lacking = Infinity): void {
    if (this.endpoint && lacking > (this.refused.get(id) ?? 0)) this.unfilled.add(id);
  }

  noteRefused(id: string, count: number): void {
    if (count > 0) this.refused.set(id, count);
    else this.refused.delete(id);
  }
}

export const embeddings = defineService("embeddings", (app) => new Embeddings(app));
