import { type ReactNode, useState } from "react";
import { explainConflict } from "@/components/api/request";
import { usePrimitive } from "@/components/primitive/context";
import { Field, Input, Textarea } from "@/components/ui/fields";
import { FormDialog, type FormValues } from "@/components/ui/form-dialog";
import { Notice } from "@/components/ui/notice";
import type { SecretInfo } from "@/lib/types/vault/schemas";
import { useSecretCalls } from "./requests";

interface Props {
  /** The secret to edit. Without it, the dialog makes a new one. */
  current?: SecretInfo;
  onSaved?: (name: string) => unknown;
}

export function SecretDialog(props: Props): ReactNode {
  const { can } = usePrimitive();
  const { readValue, write } = useSecretCalls();
  // As it was when the dialog opened, so that a later change is noticed and not overwritten.
  const [base] = useState(props.current);
  const [typed, setTyped] = useState("");
  const mayKeepValue = base !== undefined && can("vault_read");

  async function save({ name = base?.name ?? "", description = "" }: FormValues): Promise<void> {
    const value = typed || (await readValue(name));
    await write(name, { value, description, if_version: base?.version ?? 0 }).catch(
      explainConflict(
        base
          ? "Someone else has changed this secret. Close this to see its new version."
          : "A secret with this name already exists.",
      ),
    );
    props.onSaved?.(name);
  }

  return (
    <FormDialog
      title={base ? `Edit ${base.name}` : "New secret"}
      submit={base ? "Save" : "Create"}
      done="Saved the secret"
      action={save}
    >
      {!base && (
        <Field label="Name" hint="Use slashes, as in prod/stripe, to grant several at once.">
          <Input name="name" required className="font-mono" />
        </Field>
      )}
      <Field
        label={base ? "New value" : "Value"}
        hint={mayKeepValue && "Leave it blank to keep the value."}
      >
        <Textarea
          required={!mayKeepValue}
          value={typed}
          onChange={({ target }) => setTyped(target.value)}
          className="font-mono"
        />
      </Field>
      {typed !== typed.trim() && (
        <Notice tone="warning">
          The value starts or ends with a space or a line break, which will be kept.
        </Notice>
      )}
      <Field label="Description (optional)" hint="It is not encrypted.">
        <Input name="description" defaultValue={base?.description ?? ""} />
      </Field>
    </FormDialog>
  );
}
