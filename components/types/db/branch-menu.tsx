import { ArrowUpToLine, GitBranch, GitBranchPlus } from "lucide-react";
import type { ReactNode } from "react";
import { type Page, useApi } from "@/components/api/queries";
import { api, encodeSegment } from "@/components/api/request";
import { NameField, Select } from "@/components/ui/fields";
import { ConfirmDialog, FormDialog } from "@/components/ui/form-dialog";
import { Menu, removal } from "@/components/ui/menu";
import { MAX_PAGE_ITEMS } from "@/lib/core/limits";
import type { BranchInfo } from "@/lib/types/db/schemas";
import { MAIN, useDatabase } from "./requests";

/** Switches between branches, and makes, promotes and deletes them. */
export function BranchMenu(): ReactNode {
  const { request, can, branch, setBranch } = useDatabase();
  const list = useApi<Page<BranchInfo>>(request("/branches", { query: { limit: MAX_PAGE_ITEMS } }));
  const names = new Set([MAIN, ...(list.data?.data.map(({ name }) => name) ?? []), branch]);
  const subpath = `/branches/${encodeSegment(branch)}`;
  const mayChange = can("db_branch") && branch !== MAIN;

  const create = (
    <FormDialog
      title={`New branch from ${branch}`}
      description="It starts as a copy, and then changes apart."
      submit="Create branch"
      action={async ({ name }) => {
        const body = { name, from: branch };
        setBranch((await api<BranchInfo>(request("/branches", { method: "POST", body }))).name);
      }}
    >
      <NameField />
    </FormDialog>
  );
  const promote = (
    <ConfirmDialog
      title={`Promote ${branch}?`}
      description={`Main becomes a copy of ${branch}. Changes that only main has are replaced.`}
      submit="Promote"
      done={`Promoted ${branch}`}
      action={() =>
        api(request(`${subpath}/promote`, { method: "POST" })).then(() => setBranch(MAIN))
      }
    />
  );
  const remove = (
    <ConfirmDialog
      title={`Delete ${branch}?`}
      description="Changes that only this branch has will be lost for good."
      submit="Delete"
      done={`Deleted ${branch}`}
      action={() => api(request(subpath, { method: "DELETE" })).then(() => setBranch(MAIN))}
    />
  );
  return (
    <div className="flex items-center gap-1">
      <GitBranch className={branch === MAIN ? "mx-1 text-muted" : "mx-1 text-accent"} />
      <Select
        aria-label="Branch"
        options={[...names]}
        value={branch}
        onChange={setBranch}
        className="w-24 sm:w-36"
      />
      <Menu
        label="Branch actions"
        items={[
          can("db_branch") && { label: "New branch", icon: GitBranchPlus, dialog: create },
          mayChange &&
            can("db_execute") && { label: "Promote to main", icon: ArrowUpToLine, dialog: promote },
          mayChange && removal("Delete branch", remove),
        ]}
      />
    </div>
  );
}
