import type { ReactNode } from "react";
import { api } from "@/components/api/request";
import { usePrimitive } from "@/components/primitive/context";
import { Field, Input } from "@/components/ui/fields";
import { FormDialog } from "@/components/ui/form-dialog";
import type { KvEntry } from "@/lib/types/kv/schemas";

export function isCounter({ encoding, value }: KvEntry): boolean {
  return encoding === "json" && /^-?\d{1,19}$/.test(value?.text ?? "");
}

export function IncrementDialog({ name }: { name: string }): ReactNode {
  const { request } = usePrimitive();
  return (
    <FormDialog
      title="Increment"
      description="Adds to the stored number in one step, so no agent's count is lost."
      submit="Increment"
      action={async ({ by = "" }) =>
        api(request("/incr", { method: "POST", body: { key: name, by: BigInt(by) } }))
      }
    >
      <Field label="Amount" hint="A whole number. A negative one subtracts.">
        <Input name="by" required pattern=" *[+\-]?\d+ *" defaultValue="1" />
      </Field>
    </FormDialog>
  );
}
