import { type ReactNode, useState } from "react";
import { api } from "@/components/api/request";
import { Field, Select } from "@/components/ui/fields";
import { FormDialog } from "@/components/ui/form-dialog";
import { formatBytes } from "@/components/ui/format";
import { bytesOf, SizeField } from "@/components/ui/size-field";
import { STARTER_MAX_PRIMITIVES, STARTER_STORAGE_CAP_BYTES } from "@/lib/core/limits";
import type { WorkspaceInfo } from "@/lib/workspace/schemas";

type Plan = WorkspaceInfo["plan"];

export const PLANS: Record<Plan, string> = {
  starter: "Starter",
  pro: "Pro",
  team: "Team",
  enterprise: "Enterprise",
};

export function describePlan(plan: Plan): string {
  return plan === "starter"
    ? `Up to ${STARTER_MAX_PRIMITIVES} primitives and capped storage. No snapshots, forks or audit log.`
    : "Every feature, with no limit on primitives or storage.";
}

export function PlanDialog({ workspace }: { workspace: WorkspaceInfo }): ReactNode {
  const [plan, setPlan] = useState(workspace.plan);
  return (
    <FormDialog
      title="Change plan"
      description="A plan only sets this server's limits. Nothing is billed, and no data is deleted."
      submit="Save"
      action={({ cap }) => {
        const body = { plan, storage_cap_bytes: plan === "starter" ? bytesOf(cap) : undefined };
        return api({ method: "PATCH", path: "/v1/workspace", body });
      }}
    >
      <Field label="Plan" hint={describePlan(plan)}>
        <Select
          options={Object.entries(PLANS)}
          value={plan}
          onChange={(chosen) => setPlan(chosen as Plan)}
        />
      </Field>
      {plan === "starter" && (
        <SizeField
          label="Storage cap"
          name="cap"
          hint={`Leave it blank for ${formatBytes(STARTER_STORAGE_CAP_BYTES)}.`}
          bytes={workspace.storage_cap_bytes}
        />
      )}
    </FormDialog>
  );
}
