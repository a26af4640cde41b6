import { hash } from "node:crypto";

/** The same seed gives the same choices. When they happen is up to the machine. */
export class Random {
  private count = 0;

  constructor(private readonly seed: string) {}

  /** Choices that do not depend on how many this one has made. */
  branch(name: string): Random {
    return new Random(`${this.seed} ${name}`);
  }

  word(): string {
    return hash("sha256", `${this.seed} ${this.count++}`).slice(0, 12);
  }

  /** Both ends are included. */
  between(least: number, most: number): number {
    return least + (Number.parseInt(this.word(), 16) % (Math.round(most - least) + 1));
  }

  oneIn(times: number): boolean {
    return this.between(1, times) === 1;
  }

  pick<T>(choices: readonly T[]): T {
    return choices[this.between(0, choices.length - 1)] as T;
  }
}
