// A backup is a tar, followed by a checksum. Its entries, in order:
//   manifest.json
//   blobs/<sha256>                  each blob that a record names
//   tables/<table>/<n>.json.gz      a batch of rows, each a list of columns, with bytes in base64
import { promisify } from "node:util";
import { constants, gunzip, gzip } from "node:zlib";
import { z } from "zod";
import { MAX_JSON_BODY_BYTES, MIB } from "@/lib/core/limits";
import type { Row, WholeTable } from "@/lib/store/queries/whole-tables";

/** Raise it when rows that an earlier release wrote would need more than new columns' defaults. */
export const FORMAT = 1;
export const MANIFEST_ENTRY = "manifest.json";

export const Manifest = z.object({
  format: z.number(),
  release: z.string(),
  created_at: z.number().int().nonnegative(),
  /** Tells whether a master key is the right one, and nothing else about it. */
  master_key_check: z.string(),
  /** The names of each table's columns. */
  tables: z.record(z.string(), z.array(z.string()).min(1)),
  last_ids: z.record(z.string(), z.number().int()),
});
export type Manifest = z.infer<typeof Manifest>;

export function blobEntry(hash: string): string {
  return `blobs/${hash}`;
}

export function rowsEntry(table: string, batch: number): string {
  return `tables/${table}/${batch}.json.gz`;
}

export function parseEntryName(name: string): { hash?: string; table?: string } {
  return /^blobs\/(?<hash>[0-9a-f]{64})$|^tables\/(?<table>\w+)\//.exec(name)?.groups ?? {};
}

/** Converts the binary columns of rows in place. */
function convertBinary<From>(
  rows: Row[],
  places: number[],
  convert: (value: From) => Row[number],
): Row[] {
  for (const at of places) {
    for (const row of rows) if (row[at] !== null) row[at] = convert(row[at] as From);
  }
  return rows;
}

function binaryPlaces({ binaryColumns }: WholeTable, columns: readonly string[]): number[] {
  return columns.flatMap((name, at) => (binaryColumns.includes(name) ? [at] : []));
}

export function encodeRows(table: WholeTable, rows: Row[]): Promise<Buffer> {
  const places = binaryPlaces(table, table.columns);
  const json = JSON.stringify(
    convertBinary(rows, places, (bytes: Buffer) => bytes.toString("base64")),
  );
  // One large chunk, since each is a trip to another thread.
  return promisify(gzip)(json, { level: constants.Z_BEST_SPEED, chunkSize: MIB });
}

export async function decodeRows(
  table: WholeTable,
  columns: readonly string[],
  encoded: Buffer,
): Promise<Row[]> {
  const limits = { chunkSize: MIB, maxOutputLength: 2 * MAX_JSON_BODY_BYTES };
  const rows: Row[] = JSON.parse((await promisify(gunzip)(encoded, limits)).toString());
  if (rows.some((row) => row.length !== columns.length)) {
    throw new Error(`a row of ${table.name} has the wrong number of columns`);
  }
  const places = binaryPlaces(table, columns);
  return convertBinary(rows, places, (text: string) => Buffer.from(text, "base64"));
}
