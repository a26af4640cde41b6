/** Runs work one at a time per name, in the order of arrival, within this process. */
export class Turns {
  private readonly lastInLine = new Map<string, Promise<void>>();

  take<T>(name: string, work: () => Promise<T>): Promise<T> {
    const result = this.lastInLine.get(name)?.then(work) ?? work();
    const leave = (): void => {
      if (this.lastInLine.get(name) === ended) this.lastInLine.delete(name);
    };
    const ended = result.then(leave, leave);
    this.lastInLine.set(name, ended);
    return result;
  }

  /** Resolves once all the work that is now in line has ended. Nothing, if there is none. */
  line(name: string): Promise<void> | undefined {
    return this.lastInLine.get(name);
  }
}
