"use client";

import { Download, Pencil } from "lucide-react";
import type { ReactNode } from "react";
import { useApi } from "@/components/api/queries";
import { api } from "@/components/api/request";
import { streamToDisk } from "@/components/api/transfer";
import { AccountOnly } from "@/components/shell/account-only";
import { ActionButton, Setting } from "@/components/ui/action";
import { DurationField } from "@/components/ui/fields";
import { FormDialog } from "@/components/ui/form-dialog";
import { formatBytes, formatCount, formatDuration } from "@/components/ui/format";
import { Card, PageBody, PageHeader } from "@/components/ui/layout";
import { Meter } from "@/components/ui/meter";
import { Loaded } from "@/components/ui/states";
import { SECOND_MS, STARTER_MAX_PRIMITIVES } from "@/lib/core/limits";
import type { WorkspaceInfo } from "@/lib/workspace/schemas";
import { describePlan, PLANS, PlanDialog } from "./plan-dialog";

const BACKUP = {
  label: "Download backup",
  icon: Download,
  onSelect: () => streamToDisk({ path: "/v1/backup" }),
};

export function WorkspacePage(): ReactNode {
  return (
    <AccountOnly>
      <PageHeader title="Workspace" />
      <Settings />
    </AccountOnly>
  );
}

function Settings(): ReactNode {
  return (
    <Loaded query={useApi<WorkspaceInfo>({ path: "/v1/workspace" })}>
      {(workspace) => (
        <PageBody className="max-w-3xl gap-3">
          <Plan workspace={workspace} />
          <Retention seconds={workspace.audit_retention} />
          <Setting title="Backup" action={BACKUP}>
            All data, snapshots, API keys and audit entries as of one instant, without the master
            key. Load it with <code>primitives restore</code>.
          </Setting>
        </PageBody>
      )}
    </Loaded>
  );
}

function Plan({ workspace }: { workspace: WorkspaceInfo }): ReactNode {
  const { plan, primitives, size_bytes, storage_cap_bytes } = workspace;
  const change = {
    label: "Change plan",
    icon: Pencil,
    dialog: <PlanDialog workspace={workspace} />,
  };
  return (
    <Card
      title={`${PLANS[plan]} plan`}
      description={describePlan(plan)}
      actions={<ActionButton action={change} />}
      className="grid gap-6 sm:grid-cols-2"
    >
      {plan === "starter" && (
        <>
          <Allowance
            label="Primitives"
            used={primitives}
            cap={STARTER_MAX_PRIMITIVES}
            format={formatCount}
          />
          <Allowance
            label="Storage"
            used={size_bytes}
            cap={storage_cap_bytes}
            format={formatBytes}
          />
        </>
      )}
    </Card>
  );
}

interface AllowanceProps {
  label: string;
  used: number;
  cap: number;
  format: (amount: number) => string;
}

function Allowance({ label, used, cap, format }: AllowanceProps): ReactNode {
  return (
    <div className="grid gap-2">
      <p className="flex justify-between">
        {label}
        <span className="text-muted tabular-nums">
          {format(used)} of {format(cap)}
        </span>
      </p>
      <Meter label={label} value={used} max={cap} />
    </div>
  );
}

function Retention({ seconds }: { seconds: number }): ReactNode {
  const dialog = (
    <FormDialog
      title="Audit retention"
      description="If you shorten it, the entries older than that will be lost for good."
      submit="Save"
      action={(body) => api({ method: "PATCH", path: "/v1/workspace", body })}
    >
      <DurationField label="Keep entries for" name="audit_retention" required />
    </FormDialog>
  );
  return (
    <Setting title="Audit retention" action={{ label: "Change retention", icon: Pencil, dialog }}>
      Entries are kept for {formatDuration(seconds * SECOND_MS)}.
    </Setting>
  );
}
