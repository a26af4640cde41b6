import { ApiError } from "@/lib/core/errors";
import { type NamedBlob, namedBlobs, verifiedBlob } from "@/lib/primitives/content/named-blobs";
import type { BlobStore } from "@/lib/store/blobs/blob-store";
import type { Inspection } from "@/lib/store/inspection";
import { selectRecordNaming } from "@/lib/store/queries/blobs";
import { INVARIANTS, NO_LOOPS } from "@/lib/store/queries/invariants";
import type { Reader } from "@/lib/store/store";
import { Findings, MAX_FAULTS_PER_SUBJECT } from "./findings";
import { checkPrimitives } from "./primitives";

async function checkInvariants(tx: Reader, findings: Findings): Promise<void> {
  for (const { fault, breaches } of INVARIANTS) {
    for (const row of await tx.all(breaches, { limit: MAX_FAULTS_PER_SUBJECT })) {
      findings.faults.push(fault.replace(/{(\w+)}/g, (_, column) => String(row[column])));
    }
  }
}

async function problemOf(blobs: BlobStore, blob: NamedBlob): Promise<string | undefined> {
  try {
    for await (const _ of verifiedBlob(blobs, blob));
    return undefined;
  } catch (error) {
    // Blobs that are out of reach end the check, rather than each becoming a fault.
    if (error instanceof ApiError) throw error;
    return (error as Error).message;
  }
}

async function checkBlobs(store: Inspection, blobs: BlobStore, findings: Findings): Promise<void> {
  // A short read for each batch, since reading the blobs can take hours.
  for (let after = ""; ; ) {
    const batch = await store.read((tx) => namedBlobs(tx, after));
    if (batch.length === 0) return;
    for (const blob of batch) {
      after = blob.hash;
      findings.checked.blobs++;
      if (!(await problemOf(blobs, blob))) continue;
      // A running server may have cleaned it up since, and even have stored it again.
      const isNeeded = (): Promise<unknown> => store.read((tx) => tx.one(selectRecordNaming, blob));
      const problem = (await isNeeded()) ? await problemOf(blobs, blob) : undefined;
      if (problem && (await isNeeded())) findings.faults.push(problem);
    }
  }
}

/**
 * Verifies a store as of one instant, and then its blobs. `isDeep` also recounts every snapshot and
 * undo point, each of which takes as long as its primitive.
 */
export async function checkStore(
  store: Inspection,
  blobs: BlobStore,
  isDeep: boolean,
): Promise<Findings> {
  const findings = new Findings();
  await findings.about("the database", async (fault) => {
    for (const problem of await store.engineFaults()) fault(problem);
    await store.read(async (tx) => {
      await checkInvariants(tx, findings);
      if (await tx.one(NO_LOOPS.breaches, { limit: 1 })) throw new Error("its lines form a loop");
      await checkPrimitives(tx, findings, isDeep);
    });
  });
  await findings.about("the blobs", () => checkBlobs(store, blobs, findings));
  return findings;
}
