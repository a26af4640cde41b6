import { ApiError } from "@/lib/core/errors";
import { MAX_SQL_RESULT_BYTES, MIB } from "@/lib/core/limits";

/** Writes rows as JSON, and counts the bytes of all that one call returns. */
export class RowWriter {
  private bytes = 0;

  write(rows: Iterable<unknown[]>): string {
    const lines: string[] = [];
    for (const row of rows) {
      const line = `[${row.map((cell) => this.cell(cell)).join(",")}]`;
      this.spend(row.length + 2);
      lines.push(line);
    }
    return `[${lines.join(",")}]`;
  }

  private cell(value: unknown): string {
    // Encoding makes copies, so a value that cannot fit is refused first.
    const large = typeof value === "string" || Buffer.isBuffer(value);
    if (large && value.length > MAX_SQL_RESULT_BYTES) this.spend(value.length);
    const json = cellJson(value);
    this.spend(typeof value === "string" ? Buffer.byteLength(json) : json.length);
    return json;
  }

  private spend(bytes: number): void {
    this.bytes += bytes;
    if (this.bytes <= MAX_SQL_RESULT_BYTES) return;
    throw new ApiError(
      "payload_too_large",
      `the result is over ${MAX_SQL_RESULT_BYTES / MIB} MiB; add a LIMIT, or select less`,
    );
  }
}

export function cellJson(value: unknown): string {
  if (typeof value === "bigint") return String(value);
  if (typeof value === "number") return realJson(value);
  if (Buffer.isBuffer(value)) return `{"base64":"${value.toString("base64")}"}`;
  return JSON.stringify(value);
}

/** A REAL always has a point or an exponent, so that it is a REAL again when it is sent back. */
function realJson(value: number): string {
  if (!Number.isFinite(value)) return value > 0 ? "9e999" : "-9e999";
  const text = Object.is(value, -0) ? "-0" : String(value);
  return /[.e]/.test(text) ? text : `${text}.0`;
}
