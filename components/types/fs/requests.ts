import { type ApiRequest, api, encodeSegment, orMissing } from "@/components/api/request";
import { usePrimitive } from "@/components/primitive/context";
import type { FileInfo } from "@/lib/types/fs/schemas";

interface FileCalls {
  /** The call that reads a file. Its path also names the file's draft. */
  file: (path: string) => ApiRequest;
  put: (path: string, ifVersion?: number) => ApiRequest;
  stat: (path: string, signal?: AbortSignal) => Promise<FileInfo | null>;
}

export function useFileCalls(): FileCalls {
  const { request } = usePrimitive();
  const file = (path: string): ApiRequest => request(`/files/${encodeSegment(path)}`);
  return {
    file,
    put: (path, if_version) => ({ ...file(path), method: "PUT", query: { if_version } }),
    stat: (path, signal) =>
      orMissing(api<FileInfo>(request("/stat", { method: "POST", body: { path } }), signal)),
  };
}
