import { type ReactNode, useMemo, useState } from "react";
import { hasStatus } from "@/components/api/request";
import { Checkbox, Field, Input, Textarea } from "@/components/ui/fields";
import { FormDialog, type FormValues } from "@/components/ui/form-dialog";
import { formatCount, plural } from "@/components/ui/format";
import { Names } from "@/components/ui/names";
import { Notice } from "@/components/ui/notice";
import { toast } from "@/components/ui/toast";
import { readEnvFile } from "./env-file";
import { useSecretCalls } from "./requests";

export function ImportDialog(): ReactNode {
  const { write } = useSecretCalls();
  const [text, setText] = useState("");
  const [prefix, setPrefix] = useState("");
  const { entries, problems } = useMemo(() => readEnvFile(text), [text]);

  async function store({ replace }: FormValues): Promise<void> {
    let stored = 0;
    for (const [name, value] of entries) {
      try {
        await write(prefix + name, { value, if_version: replace ? undefined : 0 });
        stored++;
      } catch (error) {
        if (hasStatus(error, 412)) continue;
        throw new Error(
          `Stopped at ${name}, with ${formatCount(stored)} stored. ${(error as Error).message}`,
        );
      }
    }
    const kept = entries.length - stored;
    toast(
      `Stored ${plural(stored, "secret")}${kept > 0 ? `; ${formatCount(kept)} already existed` : ""}`,
    );
  }

  return (
    <FormDialog
      wide
      title="Paste a .env file"
      description="Each variable becomes a secret. References to other variables are not expanded."
      submit={entries.length > 0 ? `Store ${plural(entries.length, "secret")}` : "Store"}
      disabled={entries.length === 0 || problems.length > 0}
      action={store}
    >
      <Field label="Contents">
        <Textarea
          rows={7}
          placeholder="STRIPE_KEY=sk_live_…"
          value={text}
          onChange={({ target }) => setText(target.value)}
          className="font-mono"
        />
      </Field>
      {problems.length > 0 && <Notice tone="warning">{problems.slice(0, 3).join(" ")}</Notice>}
      <Field label="Prefix for the names (optional)">
        <Input
          placeholder="prod/"
          value={prefix}
          onChange={({ target }) => setPrefix(target.value)}
          className="font-mono"
        />
      </Field>
      {entries.length > 0 && <Names names={entries.map(([name]) => prefix + name)} />}
      <Checkbox name="replace">Replace secrets that already exist</Checkbox>
    </FormDialog>
  );
}
