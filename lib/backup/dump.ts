import { type NamedBlob, namedBlobs } from "@/lib/primitives/content/named-blobs";
import type { Inspection } from "@/lib/store/inspection";
import { WORKSPACE_TABLES } from "@/lib/store/queries/whole-tables";
import type { Reader } from "@/lib/store/store";
import { loadWorkspace } from "@/lib/workspace/plans";
import { version } from "@/package.json";
import { encodeRows, FORMAT, MANIFEST_ENTRY, type Manifest, rowsEntry } from "./format";

/** An entry of the archive; or, with no name, a JSON list of the blobs that go in at this place. */
export interface Part {
  name?: string;
  bytes: Buffer | Promise<Buffer>;
}

function jsonPart(data: Manifest | NamedBlob[], name?: string): Part {
  return { name, bytes: Buffer.from(JSON.stringify(data)) };
}

async function manifestOf(store: Inspection, tx: Reader): Promise<Manifest> {
  return {
    format: FORMAT,
    release: version,
    created_at: Date.now(),
    master_key_check: (await loadWorkspace(tx)).master_key_check,
    tables: Object.fromEntries(WORKSPACE_TABLES.map(({ name, columns }) => [name, columns])),
    last_ids: await store.lastIds(tx),
  };
}

/**
 * The store as one read sees it. A staged write or a fold is copied as far as it has come, and the
 * restored store deals with it as it would after a crash.
 */
export async function* dump(store: Inspection, tx: Reader): AsyncGenerator<Part> {
  yield jsonPart(await manifestOf(store, tx), MANIFEST_ENTRY);
  for (let after: string | undefined = ""; after !== undefined; ) {
    const blobs: NamedBlob[] = await namedBlobs(tx, after);
    yield jsonPart(blobs);
    after = blobs.at(-1)?.hash;
  }
  for (const table of WORKSPACE_TABLES) {
    let batch = 0;
    for await (const rows of table.batches(tx)) {
      yield { name: rowsEntry(table.name, ++batch), bytes: encodeRows(table, rows) };
    }
  }
}
