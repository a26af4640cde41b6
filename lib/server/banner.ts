export interface Welcome {
  url: string;
  dataDir: string;
  signInToken: string | undefined;
  /** The account key, if this start made it. */
  newKey: string | undefined;
  hasEnvironmentKey: boolean;
}

/** What a person sees at startup. It holds secrets, so it is no part of the log. */
export function banner({ url, dataDir, signInToken, newKey, hasEnvironmentKey }: Welcome): string {
  const key = newKey ?? (hasEnvironmentKey ? "$PRIMITIVES_ACCOUNT_KEY" : "$PRIMITIVES_API_KEY");
  const curl = `curl ${url}/v1/primitives -H "Authorization: Bearer ${key}"`;
  const create = `-d '{"name": "notes", "type": "kv", "group": "default"}'`;
  const signIn = signInToken ? `/sign-in#token=${signInToken}  (signs in once)` : "";
  return [
    "",
    `Primitives is running at ${url}`,
    "",
    `  Data         ${dataDir}`,
    `  Console      ${url}${signIn}`,
    ...(newKey ? [`  Account key  ${newKey}  (save it: it is not shown again)`] : []),
    "",
    newKey ? "Create a key-value store:" : "List your primitives:",
    "",
    newKey ? `  ${curl} ${create}` : `  ${curl}`,
    "\n",
  ].join("\n");
}
