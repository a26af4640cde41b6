import { DEFAULT_SIGNED_URL_MS } from "@/lib/core/limits";
import type { PrimitiveContext } from "@/lib/primitives/rows";
import { requireTools } from "@/lib/workspace/callers";
import { signedQuery } from "@/lib/workspace/signatures";
import type { SignedUrl, SignUrl } from "./schemas";

/** The calls that a URL can be signed for. */
export const SIGNABLE = {
  GET: { action: "storage.get", tool: "storage_read" },
  PUT: { action: "storage.put", tool: "storage_write" },
} as const;

export function signObjectUrl(
  { app, caller, primitive: { id } }: PrimitiveContext,
  origin: string,
  { key, method, expires_in, max_bytes }: SignUrl,
): SignedUrl {
  const { action, tool } = SIGNABLE[method];
  requireTools(caller, [tool]);
  const expiresAt = app.now() + (expires_in ?? DEFAULT_SIGNED_URL_MS);
  const query = signedQuery(app, {
    action,
    params: { id, key },
    signer: caller.id,
    expiresAt,
    maxBytes: max_bytes ?? undefined,
  });
  // Proxies merge repeated slashes, so only a single one within the key stays as it is.
  const path = encodeURIComponent(key).replace(/(?<!%2F)%2F(?!%2F|$)/g, "/");
  return { url: `${origin}/v1/primitives/${id}/objects/${path}?${query}`, expires_at: expiresAt };
}
