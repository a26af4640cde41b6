import { HOUR_MS } from "@/lib/core/limits";
import { TYPE_TOOLS } from "@/lib/core/type-tools";
import { diffOfItems } from "@/lib/primitives/time-travel/diff";
import type { TypeDefinition } from "@/lib/primitives/type-definition";
import { bypassGrantsOf, deleteExpiredGrants } from "@/lib/store/queries/vault";
import { inheritGrants } from "./grants";
import { inheritDataKey } from "./keys";

export const vault: TypeDefinition = {
  name: "vault",
  ...TYPE_TOOLS.vault,
  hasPrivateSnapshots: true,
  // Names only.
  diff: diffOfItems(() => null),
  async afterFork(fork, source) {
    await inheritDataKey(fork, source);
    await inheritGrants(fork, source);
  },
  // Its key and grants go by their foreign keys. A revocation must still reach the forks beyond it.
  async beforeDelete(tx, _app, { id }) {
    await tx.run(bypassGrantsOf, { primitive: id });
  },
  jobs: [
    {
      name: "expired grants",
      everyMs: HOUR_MS,
      run: (app) => app.store.write((tx) => tx.run(deleteExpiredGrants, { now: app.now() })),
    },
  ],
};
