interface Page {
  data: unknown[];
  next_cursor: string | null;
}

/** A list of any length. `for await` gives its items, and fetches each page when it is needed. */
export class List<Of extends Page> implements AsyncIterable<Of["data"][number]> {
  constructor(private readonly fetchPage: (cursor?: string) => Promise<Of>) {}

  /** The API's own answers, with their `next_cursor` and any `prefixes`. */
  async *pages(): AsyncGenerator<Of> {
    let cursor: string | undefined;
    do {
      const page = await this.fetchPage(cursor);
      cursor = page.next_cursor ?? undefined;
      yield page;
    } while (cursor);
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<Of["data"][number]> {
    for await (const { data } of this.pages()) yield* data as Awaited<Of["data"][number]>[];
  }

  /** Every item, or the first `max`. */
  async all(max: number = Number.POSITIVE_INFINITY): Promise<Of["data"][number][]> {
    const items: unknown[] = [];
    for await (const { data } of this.pages()) {
      if (items.push(...data) >= max) return items.slice(0, max);
    }
    return items;
  }
}
