import { type ReactNode, useEffect } from "react";
import { usePages } from "@/components/api/queries";
import { api } from "@/components/api/request";
import { usePrimitive } from "@/components/primitive/context";
import { LinkButton } from "@/components/ui/button";
import { DurationField, Field, Input, Select } from "@/components/ui/fields";
import { FormDialog } from "@/components/ui/form-dialog";
import { Notice } from "@/components/ui/notice";
import { MAX_PAGE_ITEMS } from "@/lib/core/limits";
import type { ApiKeyInfo } from "@/lib/workspace/schemas";

export function GrantDialog({ secret }: { secret?: string }): ReactNode {
  const { primitive, request } = usePrimitive();
  const { group } = primitive;
  const keys = usePages<ApiKeyInfo>({
    path: "/v1/api-keys",
    query: { group, limit: MAX_PAGE_ITEMS },
  });
  const { loadMore } = keys;
  useEffect(() => void loadMore?.(), [loadMore]);
  return (
    <FormDialog
      title="New grant"
      description="A scoped key reads a secret only with a grant."
      submit="Grant"
      done="Granted access"
      disabled={keys.items.length === 0}
      action={(body) => api(request("/grants", { method: "POST", body }))}
    >
      {keys.isPending || keys.error || keys.items.length > 0 ? (
        <Field label="API key" hint={keys.error?.message}>
          <Select
            name="api_key"
            required
            options={keys.items.map((key) => [key.id, describeKey(key)])}
          />
        </Field>
      ) : (
        <Notice action={<LinkButton href={`/api-keys?group=${group}`}>API keys</LinkButton>}>
          The group {group} has no API keys yet.
        </Notice>
      )}
      <Field label="Secret" hint="A name, prod/* for all under prod/, or * for all.">
        <Input name="secret" required defaultValue={secret} className="font-mono" />
      </Field>
      <DurationField label="Expires in (optional)" name="expires_in" />
    </FormDialog>
  );
}

function describeKey({ name, prefix, tools }: ApiKeyInfo): string {
  return `${name} (${prefix}…)${tools?.includes("vault_read") === false ? ", lacks vault_read" : ""}`;
}
