import { ClipboardPaste } from "lucide-react";
import type { ReactNode } from "react";
import { NothingOpen } from "@/components/item/placeholders";
import { SplitView } from "@/components/item/split-view";
import { usePrimitive } from "@/components/primitive/context";
import { DialogButton, NewButton } from "@/components/ui/dialog";
import { Toolbar } from "@/components/ui/layout";
import { Segmented } from "@/components/ui/segmented";
import { useSelection } from "@/components/ui/url-state";
import { GrantDialog } from "./grant-dialog";
import { GrantTable } from "./grant-table";
import { ImportDialog } from "./import-dialog";
import { useSecretCalls } from "./requests";
import { SecretDetail } from "./secret-detail";
import { SecretList } from "./secret-list";

const VIEWS = { secrets: "Secrets", grants: "Grants" };

export function VaultPane(): ReactNode {
  const { can, isAccount, snapshot } = usePrimitive();
  // Grants are outside history.
  const hasGrants = isAccount && !snapshot;
  const { secret } = useSecretCalls();
  const [chosen, choose] = useSelection("view");
  const [name, select, close] = useSelection("secret");
  const view = hasGrants && chosen === "grants" ? "grants" : "secrets";
  const example =
    can("vault_write") &&
    ({ ...secret("hello"), method: "PUT", body: { value: "world" } } as const);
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
        {view === "grants" && <NewButton dialog={<GrantDialog />}>New grant</NewButton>}
        {view === "secrets" && can("vault_write") && (
          <DialogButton icon={ClipboardPaste} dialog={<ImportDialog />}>
            Paste .env
          </DialogButton>
        )}
      </Toolbar>
      {view === "grants" ? (
        <GrantTable />
      ) : (
        <SplitView
          list={<SecretList selected={name} onOpen={select} />}
          detail={name && <SecretDetail key={name} name={name} onDeleted={close} />}
          placeholder={
            <NothingOpen noun="secret" calls={{ "Store a secret from a terminal": example }}>
              A value is fetched only when you reveal or copy it.
            </NothingOpen>
          }
          onClose={close}
        />
      )}
    </>
  );
}
