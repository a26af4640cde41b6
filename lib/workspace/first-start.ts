import { createHmac } from "node:crypto";
import { StartupError } from "@/lib/core/errors";
import { DEFAULT_AUDIT_RETENTION_MS } from "@/lib/core/limits";
import {
  deleteOtherEnvironmentKeys,
  selectApiKeyByHash,
  selectUsableAccountKeys,
} from "@/lib/store/queries/api-keys";
import { insertWorkspace, WORKSPACE_ID, workspaceCell } from "@/lib/store/queries/workspace";
import type { Store, Writer } from "@/lib/store/store";
import { addApiKey } from "./api-keys";
import type { App } from "./app";
import { hashSecret } from "./callers";
import { addGroup } from "./groups";
import { announceAccessChange } from "./signals";

/** The trait of a server that has `PRIMITIVES_ACCOUNT_KEY` set. */
const HAS_KEY = "with an account key";

export async function hasWorkspace(store: Store): Promise<boolean> {
  return (await store.read((tx) => tx.load(workspaceCell, WORKSPACE_ID))) !== undefined;
}

/** What the store keeps, to know its master key when it sees it. */
export function masterKeyCheck(masterKey: Buffer): string {
  return createHmac("sha256", masterKey).update("master key check").digest("hex");
}

/** Creates the workspace if the store is new, and refuses a master key that is not its own. */
export function openWorkspace(app: App): Promise<void> {
  const check = masterKeyCheck(app.masterKey);
  return app.store.write(async (tx) => {
    const workspace = await tx.load(workspaceCell, WORKSPACE_ID);
    if (workspace?.master_key_check === check) return;
    if (workspace) {
      throw new StartupError(
        "The master key is not the one that this data was created with. Check PRIMITIVES_MASTER_KEY, or master.key in the data folder.",
      );
    }
    await tx.run(insertWorkspace, {
      id: WORKSPACE_ID,
      plan: "enterprise",
      storage_cap_bytes: null,
      audit_retention_ms: DEFAULT_AUDIT_RETENTION_MS,
      master_key_check: check,
    });
    await addGroup(tx, { name: "default" }, app.now());
  });
}

async function adoptEnvironmentKey(tx: Writer, app: App): Promise<void> {
  const { environmentKey } = app;
  const hash = environmentKey ? hashSecret(environmentKey) : "";
  const revoked = await tx.run(deleteOtherEnvironmentKeys, { hash });
  if (revoked > 0) announceAccessChange(tx, app);
  if (revoked > 0 && !environmentKey && (await app.store.peers?.count(HAS_KEY))) {
    throw new StartupError(
      "The servers that are running have PRIMITIVES_ACCOUNT_KEY set. Set it here too, or stop them first.",
    );
  }
  if (!environmentKey) return;
  const known = await tx.one(selectApiKeyByHash, { hash });
  if (!known) {
    await addApiKey(tx, { name: "environment", account: true }, app.now(), environmentKey);
  } else if (known.group_name !== null || known.disabled || known.expires_at !== null) {
    throw new StartupError(
      `PRIMITIVES_ACCOUNT_KEY is the secret of the key "${known.name}", which is scoped, disabled or expiring. Choose another.`,
    );
  }
}

/** Makes sure that an account key works. `key` is its secret, if it had to be made. */
export async function ensureAccountKey(app: App): Promise<{ id: string; key?: string }> {
  if (app.environmentKey) await app.store.peers?.declare(HAS_KEY);
  return app.store.write(async (tx) => {
    await adoptEnvironmentKey(tx, app);
    const usable = await tx.one(selectUsableAccountKeys, { now: app.now() });
    return usable ?? addApiKey(tx, { name: "owner", account: true }, app.now());
  });
}
