import { type ReactNode, useState } from "react";
import { shellQuote } from "@/components/api/curl";
import { api } from "@/components/api/request";
import { baseName } from "@/components/content/paths";
import { usePrimitive } from "@/components/primitive/context";
import { CopyBlock } from "@/components/ui/copy";
import { Dialog } from "@/components/ui/dialog";
import { DurationField, Field, Input } from "@/components/ui/fields";
import { FormDialog, type FormValues } from "@/components/ui/form-dialog";
import { formatDateTime } from "@/components/ui/format";
import { Segmented } from "@/components/ui/segmented";
import { bytesOf, SizeField } from "@/components/ui/size-field";
import type { SignedUrl, SignUrl } from "@/lib/types/storage/schemas";

const METHODS = { GET: "Download", PUT: "Upload" };

export function SignDialog(props: { name: string; method: SignUrl["method"] }): ReactNode {
  const { request, can } = usePrimitive();
  const [method, setMethod] = useState(props.method);
  const [signed, setSigned] = useState<SignedUrl & { key: string }>();

  async function sign({ key = "", expires_in, max_mib }: FormValues): Promise<void> {
    const body = { key, method, expires_in, max_bytes: bytesOf(max_mib) };
    setSigned({ key, ...(await api<SignedUrl>(request("/sign", { method: "POST", body }))) });
  }

  if (signed) {
    const { key, url, expires_at } = signed;
    const file = shellQuote(`./${baseName(key)}`);
    return (
      <Dialog
        wide
        title={`${METHODS[method]} link`}
        description={`Anyone who has it can use it until ${formatDateTime(expires_at)}, unless your API key is revoked first.`}
      >
        <CopyBlock label="the link" text={url} />
        <CopyBlock
          label="the command"
          text={`curl ${method === "GET" ? "-o" : "-T"} ${file} ${shellQuote(url)}`}
        />
      </Dialog>
    );
  }
  return (
    <FormDialog
      title="Create a signed link"
      description="It works for one object, with no API key."
      submit="Create link"
      action={sign}
      staysOpen
    >
      {can("storage_read", "storage_write") && (
        <Segmented label="The link is for" options={METHODS} value={method} onChange={setMethod} />
      )}
      <Field label="Key">
        <Input name="key" required defaultValue={props.name} className="font-mono" />
      </Field>
      <DurationField
        label="Expires in"
        hint="Up to 7 days."
        name="expires_in"
        required
        defaultValue="15m"
      />
      {method === "PUT" && <SizeField label="Largest upload" name="max_mib" hint="Optional." />}
    </FormDialog>
  );
}
