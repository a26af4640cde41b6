import type { Logger } from "pino";
import type { BlobStore } from "@/lib/store/blobs/blob-store";
import type { Lock, Store } from "@/lib/store/store";

export interface EmbeddingsConfig {
  /** The base of an OpenAI-compatible API, such as `https://api.openai.com/v1`. */
  url: string;
  model: string;
  key?: string;
}

/** One running server, as operations see it. */
export interface App {
  store: Store;
  blobs: BlobStore;
  log: Logger;
  now(): number;
  dataDir: string;
  /** Emptied at every start. */
  tempDir: string;
  /** Where the bundled `*.worker.js` files are. */
  workersDir: string;
  masterKey: Buffer;
  /** The value of `PRIMITIVES_ACCOUNT_KEY`. */
  environmentKey: string | undefined;
  embeddings?: EmbeddingsConfig;
  /** Aborted when shutdown begins, so that waiting requests can end. */
  stopping: AbortSignal;
  services: Map<string, object>;
}

/**
 * State that lasts as long as the server, made on first use. It lives on the app because Next.js
 * bundles its own copy of every module variable. Its `close`, if any, is awaited at shutdown.
 */
export function defineService<Service extends object>(
  name: string,
  create: (app: App) => Service,
): (app: App) => Service {
  return (app) => {
    let service = app.services.get(name);
    if (!service) {
      service = create(app);
      app.services.set(name, service);
    }
    return service as Service;
  };
}

export async function closeServices(app: App): Promise<void> {
  for (const service of app.services.values()) {
    await (service as { close?(): unknown }).close?.();
  }
}

/** Background work. A generator is stopped at its next `yield` when the server shuts down. */
export interface Job {
  name: string;
  everyMs: number;
  /** Otherwise it runs on one server at a time, which holds the lock `job NAME`. */
  onEveryServer?: boolean;
  run(app: App, lock: Lock): AsyncGenerator<unknown> | Promise<unknown>;
}
