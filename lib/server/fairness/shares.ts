// What one API key may have of the server at once. There is no fixed rate: a key is slowed only by
// its own calls in flight, and refused only when they stay piled up.
import { Semaphore } from "async-mutex";
import { rateLimited } from "@/lib/core/errors";
import {
  BURST_MS,
  KIB,
  MAX_BODY_BYTES_IN_MEMORY,
  MAX_BUSY_CALLS_PER_KEY,
  MAX_OPEN_CALLS_PER_KEY,
  MAX_UNREAD_BYTES_PER_KEY,
  MIB,
} from "@/lib/core/limits";
import { Line, Waves } from "./waves";

/** Coarse, because the semaphore's release takes time in proportion to its size. */
const ROOM_UNIT_BYTES = 256 * KIB;
/** A larger body counts as half of this, so that one stalled upload holds up no other. */
const ROOM_PER_KEY_BYTES = 32 * MIB;

function units(bytes: number): number {
  return Math.ceil(bytes / ROOM_UNIT_BYTES);
}

class Share {
  readonly line = new Line();
  open = 0;
  /** The open calls, less those that only wait for news. */
  busy = 0;
  unreadBytes = 0;
  piledUpSince: number | undefined;
  room: Semaphore | undefined;

  constructor(readonly key: string) {}

  /** Why it cannot take another call, if so. */
  refusal(isBusy: boolean): string | undefined {
    if (this.open >= MAX_OPEN_CALLS_PER_KEY) return `${MAX_OPEN_CALLS_PER_KEY} calls open`;
    if (this.busy < MAX_BUSY_CALLS_PER_KEY / 2) this.piledUpSince = undefined;
    if (!isBusy || this.busy < MAX_BUSY_CALLS_PER_KEY) return undefined;
    this.piledUpSince ??= performance.now();
    const isBurst = performance.now() - this.piledUpSince < BURST_MS;
    return isBurst ? undefined : `${MAX_BUSY_CALLS_PER_KEY} calls under way`;
  }
}

export class Shares {
  readonly byKey = new Map<string, Share>();
  readonly waves = new Waves();
  readonly room = new Semaphore(units(MAX_BODY_BYTES_IN_MEMORY));

  /** Fails with 429, or gives a call that must be closed. */
  open(key: string, isBusy: boolean): Call {
    let share = this.byKey.get(key);
    if (!share) {
      share = new Share(key);
      this.byKey.set(key, share);
    }
    const refusal = share.refusal(isBusy);
    if (refusal) throw rateLimited(`this key already has ${refusal}`);
    return new Call(this, share, isBusy);
  }
}

/** One call's part of its key's share. */
export class Call {
  private unreadBytes = 0;
  private releases: (() => void)[] | undefined;
  private isAnswered = false;

  constructor(
    private readonly shares: Shares,
    private readonly share: Share,
    private isBusy: boolean,
  ) {
    share.open++;
    if (isBusy) share.busy++;
  }

  /** Resolves when the call may start. */
  turn(): Promise<void> {
    return this.shares.waves.join(this.share.line);
  }

  /** From now on it may stay open for long, doing nothing. */
  rest(): void {
    if (this.isBusy) this.share.busy--;
    this.isBusy = false;
  }

  /** Resolves when a body of this size may be read into memory. */
  async makeRoom(bytes: number): Promise<void> {
    // Calls that kept some room while they waited for more could wait for each other.
    this.releaseRoom();
    this.share.room ??= new Semaphore(units(ROOM_PER_KEY_BYTES));
    await this.take(this.share.room, Math.min(bytes, ROOM_PER_KEY_BYTES / 2));
    if (!this.isAnswered) await this.take(this.shares.room, bytes);
  }

  /** It is answered, and this much stays in memory until the caller has read it. */
  awaitReader(bytes: number): void {
    this.markAnswered();
    this.unreadBytes = bytes;
    this.share.unreadBytes += bytes;
    this.share.line.isPaused = this.share.unreadBytes > MAX_UNREAD_BYTES_PER_KEY;
  }

  close(): void {
    const { share, shares } = this;
    this.rest();
    this.markAnswered();
    if (this.unreadBytes > 0) {
      share.unreadBytes -= this.unreadBytes;
      if (share.unreadBytes <= MAX_UNREAD_BYTES_PER_KEY) shares.waves.resume(share.line);
    }
    if (--share.open === 0) shares.byKey.delete(share.key);
  }

  private markAnswered(): void {
    this.isAnswered = true;
    this.releaseRoom();
  }

  private releaseRoom(): void {
    if (this.releases) for (const release of this.releases.splice(0)) release();
  }

  private async take(room: Semaphore, bytes: number): Promise<void> {
    const [, release] = await room.acquire(units(bytes));
    if (this.isAnswered) release();
    else this.releases = [...(this.releases ?? []), release];
  }
}
