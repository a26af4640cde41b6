import { once } from "node:events";
import prettyBytes from "pretty-bytes";

export type Columns<Item> = Record<string, (item: Item) => unknown>;

/** So that one long value does not push every other row's columns out. */
const MAX_PADDING = 60;

/** Stored text must not move the cursor or break a row, so control characters show as escapes. */
export function printable(text: string): string {
  return text.replace(/\p{Cc}/gu, (char) => {
    const hex = char.charCodeAt(0).toString(16).padStart(2, "0");
    return { "\n": "\\n", "\r": "\\r", "\t": "\\t" }[char] ?? `\\x${hex}`;
  });
}

export async function write(output: string | Uint8Array): Promise<void> {
  if (!process.stdout.write(output)) await once(process.stdout, "drain");
}

/** Aligned rows under a header. They may come in several batches, and columns only ever widen. */
export class Table {
  private readonly widths: number[] = [];
  private hasBegun = false;

  constructor(private readonly header: string[]) {}

  print(rows: unknown[][]): Promise<void> {
    const lines = [...(this.hasBegun ? [] : [this.header]), ...rows].map((row) =>
      row.map((cell) => printable(String(cell ?? "-"))),
    );
    this.hasBegun = true;
    for (const line of lines) {
      line.forEach(({ length }, at) => {
        this.widths[at] = Math.max(this.widths[at] ?? 0, Math.min(length, MAX_PADDING));
      });
    }
    const pad = (cell: string, at: number): string =>
      at === this.header.length - 1 ? cell : cell.padEnd(this.widths[at] ?? 0);
    return write(lines.map((line) => `${line.map(pad).join("  ")}\n`).join(""));
  }
}

export function time(at: number | null): string | null {
  return at === null ? null : new Date(at).toISOString().replace(/\.\d+Z$/, "Z");
}

export function size(bytes: number | null): string | null {
  return bytes === null ? null : prettyBytes(bytes, { binary: true });
}
