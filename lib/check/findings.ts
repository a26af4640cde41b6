/** One broken index can make a fault of every item, which would bury the others. */
export const MAX_FAULTS_PER_SUBJECT = 20;

/** What a check has looked at, and what it found wrong. */
export class Findings {
  readonly faults: string[] = [];
  readonly checked = { primitives: 0, states: 0, blobs: 0 };

  add(subject: string, problem: string): void {
    this.faults.push(`${subject}: ${problem}`);
  }

  /** Runs one part of the check. If it cannot finish, that is a fault too, and the rest goes on. */
  async about(
    subject: string,
    work: (fault: (problem: string) => void) => Promise<void>,
  ): Promise<void> {
    let count = 0;
    await work((problem) => {
      if (++count <= MAX_FAULTS_PER_SUBJECT) this.add(subject, problem);
    }).catch((error) => this.add(subject, `cannot be read: ${error.message}`));
    const unlisted = count - MAX_FAULTS_PER_SUBJECT;
    if (unlisted > 0) this.add(subject, `further faults: ${unlisted}`);
  }
}
