import { ClipboardPaste, Plus } from "lucide-react";
import type { ReactNode } from "react";
import { usePrimitive } from "@/components/primitive/context";
import { DialogButton } from "@/components/ui/dialog";
import { SplitView, Toolbar } from "@/components/ui/layout";
import { NothingOpen } from "@/components/ui/nothing-open";
import { Segmented } from "@/components/ui/segmented";
import { useSelection } from "@/components/ui/url-state";
import { GrantDialog } from "./grant-dialog";
import { GrantTable } from "./grant-table";
import { ImportDialog } from "./import-dialog";
import { useSecretCalls } from "./requests";
import { SecretDetail } from "./secret-detail";
import { SecretDialog } from "./secret-dialog";
import { SecretList } from "./secret-list";

const VIEWS = { secrets: "Secrets", grants: "Grants" };

export function VaultPane(): ReactNode {
  const { can, isAccount, snapshot } = usePrimitive();
  // Grants are outside history.
  const hasGrants = isAccount && !snapshot;
  const { secret } = useSecretCalls();
  const [chosen, choose] = useSelection("view");
  const [name, select] = useSelection("secret");
  const view = hasGrants && chosen === "grants" ? "grants" : "secrets";
  const example =
    can("vault_write") &&
    ({ ...secret("hello"), method: "PUT", body: { value: "world" } } as const);
  function close(): void {
    select(null);
  }
  return (
    <>
      <Toolbar className="justify-end empty:hidden">
        {hasGrants && (
          <div className="mr-auto flex">
            <Segmented
              label="Show"
              options={VIEWS}
              value={view}
              onChange={(to) => choose(to === "grants" ? to : null)}
            />
          </div>
        )}
        {view === "grants" && (
          <DialogButton variant="primary" icon={Plus} dialog={<GrantDialog />}>
            New grant
          </DialogButton>
        )}
        {view === "secrets" && can("vault_write") && (
          <>
            <DialogButton icon={ClipboardPaste} dialog={<ImportDialog />}>
              <span className="max-sm:sr-only">Paste </span>.env
            </DialogButton>
            <DialogButton variant="primary" icon={Plus} dialog={<SecretDialog onSaved={select} />}>
              New secret
            </DialogButton>
          </>
        )}
      </Toolbar>
      {view === "grants" ? (
        <GrantTable />
      ) : (
        <SplitView
          list={<SecretList selected={name} onOpen={select} />}
          detail={name && <SecretDetail key={name} name={name} onDeleted={close} />}
          placeholder={
            <NothingOpen
              title="No secret is open"
              calls={{ "Store a secret from a terminal": example }}
            >
              A value is fetched only when you reveal or copy it.
            </NothingOpen>
          }
          onClose={close}
        />
      )}
    </>
  );
}
