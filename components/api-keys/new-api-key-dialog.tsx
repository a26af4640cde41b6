import { TriangleAlert } from "lucide-react";
import { type ReactNode, useState } from "react";
import { api } from "@/components/api/request";
import { GroupField } from "@/components/groups/group-field";
import { DurationField, Field, Input } from "@/components/ui/fields";
import { FormDialog } from "@/components/ui/form-dialog";
import { Notice } from "@/components/ui/notice";
import { Segmented } from "@/components/ui/segmented";
import { TOOLS, type Tool } from "@/lib/core/tools";
import type { NewApiKey } from "@/lib/workspace/schemas";
import { ToolPicker } from "./tool-picker";

const KINDS = { scoped: "One group", account: "Whole workspace" };

interface Props {
  group?: string;
  onCreated: (created: NewApiKey) => void;
}

export function NewApiKeyDialog({ group, onCreated }: Props): ReactNode {
  const [kind, setKind] = useState<keyof typeof KINDS>("scoped");
  const [tools, setTools] = useState<readonly Tool[]>(TOOLS);
  const allowed = tools.length < TOOLS.length ? { tools } : {};
  return (
    <FormDialog
      wide
      title="New API key"
      submit="Create"
      action={async (values) => {
        const body = { ...values, ...(kind === "account" ? { account: true } : allowed) };
        onCreated(await api({ method: "POST", path: "/v1/api-keys", body }));
      }}
    >
      <div className="grid gap-4 sm:grid-cols-2">
        <Field label="Name">
          <Input name="name" required placeholder="support-agent" />
        </Field>
        <DurationField label="Expires in (optional)" name="expires_in" />
        <div className="grid gap-1.5">
          <p className="font-medium">Reach</p>
          <Segmented label="Reach" options={KINDS} value={kind} onChange={setKind} />
        </div>
        {kind === "scoped" && <GroupField defaultValue={group} />}
      </div>
      {kind === "scoped" ? (
        <ToolPicker value={tools} onChange={setTools} />
      ) : (
        <Notice tone="warning" icon={TriangleAlert}>
          An account key can read and delete everything, and make more keys. Give agents scoped
          keys.
        </Notice>
      )}
    </FormDialog>
  );
}
