import { ApiError } from "@/lib/core/errors";
import { encodeCursor, takePage } from "@/lib/core/pages";
import type { PrimitiveContext } from "@/lib/primitives/rows";
import type { Grep, GrepMatch, GrepPage } from "./schemas";
import { batchesFrom, joined, type Piece, type Place } from "./text/batches";
import { runTextTask } from "./text/tasks";

function placeOf(cursor: string | undefined): Place {
  const [, line, path] = /^(\d{1,15}):(.*)$/s.exec(cursor ?? "0:") ?? [];
  if (path !== undefined) return { path, line: Number(line) };
  throw new ApiError("invalid_request", "cursor: must be the next_cursor of an earlier page");
}

/** Reads the next batch while the last one is being searched. */
async function* readAhead(batches: AsyncGenerator<Piece[]>): AsyncGenerator<Piece[]> {
  try {
    for (let next = batches.next(); ; ) {
      const { done, value } = await next;
      if (done) return;
      next = batches.next();
      // A failure shows when the batch is asked for, if it ever is.
      next.catch(() => {});
      yield value;
    }
  } finally {
    await batches.return(undefined);
  }
}

async function* findMatches(
  ctx: PrimitiveContext,
  input: Grep,
  signal: AbortSignal,
): AsyncGenerator<GrepMatch> {
  const { pattern, ignore_case, literal } = input;
  const search = { pattern, ignoreCase: !!ignore_case, isLiteral: !!literal };
  let wanted = input.limit + 1;
  let file = { path: "", nextLine: 1, lastMatch: 0 };
  for await (const batch of readAhead(batchesFrom(ctx, input, placeOf(input.cursor)))) {
    // One to spare, since a line that is searched in parts can match again.
    const task = { ...search, ...joined(batch), limit: wanted + 1 };
    const results = await runTextTask(ctx.app, "searchText", task, signal);
    if ("problem" in results) throw new ApiError("invalid_request", `pattern: ${results.problem}`);
    for (const [index, { matches, lineEnds }] of results.entries()) {
      const { path, after } = batch[index] as Piece;
      if (path !== file.path) file = { path, nextLine: after + 1, lastMatch: 0 };
      for (const match of matches) {
        const line = file.nextLine + match.line;
        if (line === file.lastMatch) continue;
        file.lastMatch = line;
        wanted--;
        yield { path, ...match, line };
      }
      file.nextLine += lineEnds;
    }
  }
}

export function grep(ctx: PrimitiveContext, input: Grep, signal: AbortSignal): Promise<GrepPage> {
  return takePage(findMatches(ctx, input, signal), {
    limit: input.limit,
    cursorOf: ({ path, line }) => encodeCursor(`${line}:${path}`),
  });
}
