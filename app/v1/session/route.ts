import { requireSameOrigin, sessionCookie, sessionSecret } from "@/lib/api/credentials";
import { jsonReply, Reply } from "@/lib/api/reply";
import { route } from "@/lib/api/route";
import { ApiKeyInfo, SignIn } from "@/lib/workspace/schemas";
import { signIn, signOut } from "@/lib/workspace/sessions";

export const POST = route({
  summary: "Sign in to the console",
  action: "session.create",
  access: { caller: "anyone" },
  body: SignIn,
  response: ApiKeyInfo,
  async handle({ app }, { body, request }) {
    // Another site must not sign a browser in to an account of its choosing.
    if (request.headers.origin) requireSameOrigin(request);
    const { caller, secret } = await signIn(app, body);
    return jsonReply(200, caller, { "set-cookie": sessionCookie(request, secret) });
  },
});

export const DELETE = route({
  summary: "Sign out of the console",
  action: "session.delete",
  access: { caller: "anyone" },
  async handle({ app }, { request }) {
    const secret = sessionSecret(request);
    if (secret || request.headers.origin) requireSameOrigin(request);
    if (secret) await signOut(app, secret);
    return new Reply(204, { "set-cookie": sessionCookie(request) });
  },
});
