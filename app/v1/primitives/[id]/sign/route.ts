import { dataCallWithAny } from "@/lib/api/access";
import { route } from "@/lib/api/route";
import { originOf } from "@/lib/api/signed-urls";
import { SignedUrl, SignUrl } from "@/lib/types/storage/schemas";
import { signObjectUrl } from "@/lib/types/storage/sign";

export const POST = route({
  summary: "Make a URL that downloads or uploads one object without a key",
  action: "storage.sign",
  access: dataCallWithAny("storage", "storage_read", "storage_write"),
  body: SignUrl,
  response: SignedUrl,
  // It changes nothing, and its answer is a secret.
  idempotent: false,
  handle: async (ctx, { body, request }) => signObjectUrl(ctx, originOf(request), body),
});
