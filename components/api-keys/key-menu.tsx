import { Ban, Play, Wrench } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useAction } from "@/components/api/queries";
import { api } from "@/components/api/request";
import { useSession } from "@/components/api/session";
import { ConfirmDialog, FormDialog } from "@/components/ui/form-dialog";
import { Menu, removal } from "@/components/ui/menu";
import { TOOLS, type Tool } from "@/lib/core/tools";
import type { ApiKeyInfo } from "@/lib/workspace/schemas";
import { ToolPicker } from "./tool-picker";

function update({ id }: ApiKeyInfo, body: unknown): Promise<unknown> {
  return api({ method: "PATCH", path: `/v1/api-keys/${id}`, body });
}

export function KeyMenu({ apiKey }: { apiKey: ApiKeyInfo }): ReactNode {
  const { id, name, group, disabled } = apiKey;
  const ownKey = useSession().me.id === id ? " This is your own key: you will be signed out." : "";
  const enable = useAction(() => update(apiKey, { disabled: false }), { done: `Enabled ${name}` });
  const disableDialog = (
    <ConfirmDialog
      title={`Disable ${name}?`}
      description={`Its calls are refused at once, until you enable it again.${ownKey}`}
      submit="Disable"
      action={() => update(apiKey, { disabled: true })}
    />
  );
  const revokeDialog = (
    <ConfirmDialog
      title={`Revoke ${name}?`}
      description={`Whatever uses it loses access at once, and for good.${ownKey}`}
      submit="Revoke"
      done={`Revoked ${name}`}
      action={() => api({ method: "DELETE", path: `/v1/api-keys/${id}` })}
    />
  );
  return (
    <Menu
      label={`Actions for ${name}`}
      items={[
        group !== null && {
          label: "Edit tools",
          icon: Wrench,
          dialog: <ToolsDialog apiKey={apiKey} />,
        },
        disabled
          ? { label: "Enable", icon: Play, onSelect: enable.mutate }
          : { label: "Disable", icon: Ban, dialog: disableDialog },
        removal("Revoke", revokeDialog),
      ]}
    />
  );
}

function ToolsDialog({ apiKey }: { apiKey: ApiKeyInfo }): ReactNode {
  const [tools, setTools] = useState<readonly Tool[]>(apiKey.tools ?? TOOLS);
  return (
    <FormDialog
      wide
      title={`Tools of ${apiKey.name}`}
      description="Changes take effect at once."
      submit="Save"
      action={() => update(apiKey, { tools })}
    >
      <ToolPicker value={tools} onChange={setTools} />
    </FormDialog>
  );
}
