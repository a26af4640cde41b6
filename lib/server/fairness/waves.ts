import { afterArrivals } from "@/lib/core/arrivals";

const SHARE_OF_TURN_MS = 3;
const MAX_WAVE_CALLS = 64;
const WAVE_GROWTH = 4;

/** One key's calls that wait to start, oldest first. */
export class Line {
  readonly starts: (() => void)[] = [];
  /** None starts until `Waves.resume`. */
  isPaused = false;

  get isReady(): boolean {
    return this.starts.length > 0 && !this.isPaused;
  }

  release(count: number): void {
    if (!this.isPaused) for (const start of this.starts.splice(0, count)) start();
  }
}

/** Resolves once everything that can run without waiting has run. */
function settled(): Promise<void> {
  return new Promise((resolve) => queueMicrotask(() => process.nextTick(resolve)));
}

/**
 * Starts calls once the event loop has read what has arrived. Those of one wave take each step
 * side by side, which runs far faster than one whole call after another. Each key gets a few
 * milliseconds of every turn, so a turn stays short however many calls one key has sent.
 */
export class Waves {
  private readonly lines = new Set<Line>();
  private isScheduled = false;

  join(line: Line): Promise<void> {
    if (line.starts.length === 0) this.add(line);
    return new Promise((start) => line.starts.push(start));
  }

  resume(line: Line): void {
    line.isPaused = false;
    this.add(line);
  }

  private add(line: Line): void {
    this.lines.add(line);
    this.schedule();
  }

  private schedule(): void {
    if (this.isScheduled) return;
    this.isScheduled = true;
    void afterArrivals().then(() => this.runTurn());
  }

  private async runTurn(): Promise<void> {
    // Every key's first call goes in one wave, so a quiet key never waits for a busy one's share.
    for (const line of this.lines) line.release(1);
    for (const line of this.lines) {
      if (line.isReady) await this.runShare(line);
      if (!line.isReady) this.lines.delete(line);
    }
    this.isScheduled = false;
    if (this.lines.size > 0) this.schedule();
  }

  /** Waves start small, since a call's cost is only known once some have run. */
  private async runShare(line: Line): Promise<void> {
    await settled();
    let waveStart = performance.now();
    const end = waveStart + SHARE_OF_TURN_MS;
    for (let size = 1; size >= 1; ) {
      line.release(size);
      if (!line.isReady) return;
      await settled();
      const now = performance.now();
      const affordable = Math.floor((size * (end - now)) / (now - waveStart));
      size = Math.min(affordable, size * WAVE_GROWTH, MAX_WAVE_CALLS);
      waveStart = now;
    }
  }
}
