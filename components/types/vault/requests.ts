import { type ApiRequest, api, encodeSegment } from "@/components/api/request";
import { usePrimitive } from "@/components/primitive/context";
import type { Secret, SecretInfo, SetSecret } from "@/lib/types/vault/schemas";

interface SecretCalls {
  /** The call that reads a secret. */
  secret: (name: string) => ApiRequest;
  /** Never a query: those are cached and sent again, and each read is an audit entry. */
  readValue: (name: string, version?: number) => Promise<string>;
  write: (
    name: string,
    body: Pick<SetSecret, "value" | "description" | "if_version">,
  ) => Promise<SecretInfo>;
}

export function useSecretCalls(): SecretCalls {
  const { request } = usePrimitive();
  const secret = (name: string): ApiRequest => request(`/secrets/${encodeSegment(name)}`);
  return {
    secret,
    readValue: async (name, version) =>
      (await api<Secret>({ ...secret(name), query: { version } })).value,
    write: (name, body) => api({ ...secret(name), method: "PUT", body }),
  };
}
