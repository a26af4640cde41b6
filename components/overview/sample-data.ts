import { api, hasStatus } from "@/components/api/request";
import { upload } from "@/components/api/transfer";
import { primitiveRequest } from "@/components/primitive/context";
import { type Progress, withProgress } from "@/components/ui/toast";
import type { CreatePrimitive, PrimitiveInfo } from "@/lib/primitives/schemas";
import { KV_SAMPLE, OTHER_SAMPLES, PLAN_KEY, type Sample } from "./samples";

/** Creates a primitive, and first its group if that is missing. */
export async function createWithGroup(body: CreatePrimitive): Promise<PrimitiveInfo> {
  await api({ method: "POST", path: "/v1/groups", body: { name: body.group } }).catch((error) => {
    if (!hasStatus(error, 409)) throw error;
  });
  return api({ method: "POST", path: "/v1/primitives", body });
}

async function load({ type, name, steps }: Sample, progress: Progress): Promise<string> {
  progress.signal.throwIfAborted();
  const { id } = await createWithGroup({ group: "sample", type, name });
  for (const [method, subpath, body] of steps) {
    const request = primitiveRequest(id, subpath, { method });
    await (body instanceof Blob ? upload(request, body, progress) : api({ ...request, body }));
  }
  return id;
}

/** Fills a group named `sample`, and answers with a page that shows it off. */
export function loadSampleData(): Promise<string> {
  return withProgress("Adding the sample group", async (progress) => {
    const id = await load(KV_SAMPLE, progress);
    for (const sample of OTHER_SAMPLES) await load(sample, progress);
    return `/primitives/${id}?key=${PLAN_KEY}`;
  });
}
