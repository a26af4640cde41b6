import { cosineSimilarity } from "@langchain/core/utils/math";
import {
  getTextAtPath,
  type IndexConfig,
  type PutOperation,
} from "@langchain/langgraph-checkpoint";
import { invalid } from "@/lib/client/encode";

/** An item's vectors, one for each indexed text, as 32-bit floats end to end. */
export interface Embedded {
  dims: number;
  vectors: Uint8Array;
}

function textsOf({ value, index }: PutOperation, fields: string[] = ["$"]): string[] {
  if (!value || index === false) return [];
  return (index ?? fields).flatMap((path) =>
    path === "$" ? [JSON.stringify(value)] : getTextAtPath(value, path),
  );
}

function checkDims(vector: number[] | undefined, { dims }: IndexConfig): number[] {
  if (vector?.length === dims) return vector;
  throw invalid("index.dims", `is ${dims}, but the model gave ${vector?.length} numbers`);
}

/** Embeds the texts of all the puts in one call to the model. */
export async function embed(puts: PutOperation[], index?: IndexConfig): Promise<Embedded[]> {
  if (!index) return puts.map(() => ({ dims: 0, vectors: new Uint8Array() }));
  const texts = puts.map((put) => textsOf(put, index.fields));
  const all = texts.flat();
  const vectors = all.length > 0 ? await index.embeddings.embedDocuments(all) : [];
  let next = 0;
  return texts.map((own) => {
    const floats = new Float32Array(own.flatMap(() => checkDims(vectors[next++], index)));
    return { dims: index.dims, vectors: new Uint8Array(floats.buffer) };
  });
}

/** Scores an item by its text that is nearest to the query. One with no vectors has no score. */
export async function scorerOf(
  query: string,
  index?: IndexConfig,
): Promise<(item: Embedded) => number | undefined> {
  if (!index) throw invalid("query", "needs a store that was made with an index");
  const target = checkDims(await index.embeddings.embedQuery(query), index);
  return ({ dims, vectors }) => {
    if (vectors.length === 0) return undefined;
    if (dims !== index.dims)
      throw invalid("index.dims", `is ${index.dims}, but an item has ${dims}; put it again`);
    // The copy is aligned for floats.
    const floats = new Float32Array(new Uint8Array(vectors).buffer);
    const rows = Array.from({ length: floats.length / dims }, (_, row) =>
      Array.from(floats.subarray(row * dims, (row + 1) * dims)),
    );
    return Math.max(...cosineSimilarity([target], rows).flat());
  };
}
