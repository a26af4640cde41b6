import { afterArrivals } from "./arrivals";

const TURN_MS = 5;

/** Tells long work on the request thread when to let other callers in. */
export class Pace {
  private turnEnd: number;

  constructor(private readonly turnMs = TURN_MS) {
    this.turnEnd = performance.now() + turnMs;
  }

  get isTurnOver(): boolean {
    return performance.now() >= this.turnEnd;
  }

  /** Waits for the event loop to come round, if this turn is over. */
  async breathe(): Promise<void> {
    if (!this.isTurnOver) return;
    await afterArrivals();
    this.turnEnd = performance.now() + this.turnMs;
  }
}
