import type { Reader } from "@/lib/store/store";
import { type App, defineService } from "@/lib/workspace/app";
import { listen } from "@/lib/workspace/signals";
import { eventsOf, type News, readNews } from "./news";

export interface Subscriber {
  readonly prefix: string;
  /** The id of its API key. */
  readonly keyId: string;
  /** The id up to which it has been told. The feed moves it on. */
  after: number;
  requireAccess(tx: Reader): Promise<void>;
  /** False means that it can take no more for now. */
  send(events: Buffer): boolean;
  /** The feed has let go of it, and it must find out why by itself. */
  onDropped(): void;
}

const feeds = defineService("watch feeds", () => new Map<string, Feed>());

/** Reads a primitive's changes once, for all of its watchers that are up to date. */
class Feed {
  readonly subscribers = new Set<Subscriber>();
  private readonly stopListening: () => void;
  private hasNews = false;
  private isReading = false;

  constructor(
    private readonly app: App,
    private readonly primitive: string,
    public after: number,
  ) {
    this.stopListening = listen(app, [primitive], () => this.wake());
  }

  wake(): void {
    this.hasNews = true;
    if (this.isReading) return;
    this.isReading = true;
    this.catchUp().catch(() => {
      for (const subscriber of this.subscribers) this.drop(subscriber);
    });
  }

  remove(subscriber: Subscriber): void {
    if (!this.subscribers.delete(subscriber) || this.subscribers.size > 0) return;
    this.stopListening();
    feeds(this.app).delete(this.primitive);
  }

  private drop(subscriber: Subscriber): void {
    this.remove(subscriber);
    subscriber.onDropped();
  }

  private async catchUp(): Promise<void> {
    while (this.hasNews && this.subscribers.size > 0) {
      this.hasNews = false;
      await this.app.store.read(async (tx) => {
        const news = await readNews(tx, this.primitive, this.after);
        this.hasNews ||= news.hasMore;
        this.deliver(news, await this.checkKeys(tx));
      });
    }
    this.isReading = false;
  }

  /**
   * By key, whether it may still watch. It is asked in the read that finds the news, since word
   * of a revocation on another server may come late.
   */
  private async checkKeys(tx: Reader): Promise<Map<string, boolean>> {
    const isAdmitted = new Map<string, boolean>();
    // More subscribers may join during a round of checks.
    for (;;) {
      const checks: Promise<unknown>[] = [];
      for (const subscriber of this.subscribers) {
        const { keyId } = subscriber;
        if (isAdmitted.has(keyId)) continue;
        isAdmitted.set(keyId, false);
        checks.push(subscriber.requireAccess(tx).then(() => isAdmitted.set(keyId, true)));
      }
      if (checks.length === 0) return isAdmitted;
      await Promise.allSettled(checks);
    }
  }

  private deliver({ rows, last }: News, isAdmitted: Map<string, boolean>): void {
    const byPrefix = new Map<string, Buffer>();
    for (const subscriber of this.subscribers) {
      const { prefix, keyId, after } = subscriber;
      // One that has just joined may have read some of these by itself.
      const isAhead = after > this.after;
      const events = isAhead
        ? eventsOf(
            rows.filter(({ id }) => id > after),
            prefix,
          )
        : (byPrefix.get(prefix) ?? eventsOf(rows, prefix));
      if (!isAhead) byPrefix.set(prefix, events);
      const isTold = isAdmitted.get(keyId) && (events.length === 0 || subscriber.send(events));
      if (!isTold) this.drop(subscriber);
      else subscriber.after = Math.max(after, last);
    }
    this.after = last;
  }
}

/** Returns how to leave, or nothing if the feed is already past the subscriber. */
export function subscribe(
  app: App,
  primitive: string,
  subscriber: Subscriber,
): (() => void) | undefined {
  const running = feeds(app).get(primitive);
  if (running && running.after > subscriber.after) return undefined;
  const feed = running ?? new Feed(app, primitive, subscriber.after);
  feeds(app).set(primitive, feed);
  feed.subscribers.add(subscriber);
  if (!running) feed.wake();
  return () => feed.remove(subscriber);
}
