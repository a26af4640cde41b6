import { type ReactNode, useId, useState } from "react";
import { usePages } from "@/components/api/queries";
import { useSession } from "@/components/api/session";
import { Field, Input, Select } from "@/components/ui/fields";
import type { GroupInfo } from "@/lib/workspace/schemas";

const MAX_CHOICES = 50;

/** Chooses a form's `group`. A scoped key has only its own, so it sees no choice. */
export function GroupField({ defaultValue }: { defaultValue?: string }): ReactNode {
  const { me } = useSession();
  if (me.group !== null) return <input type="hidden" name="group" value={me.group} />;
  return <GroupChoice defaultValue={defaultValue} />;
}

/** A menu while the groups are few; past that, a name to type, with suggestions. */
function GroupChoice({ defaultValue }: { defaultValue?: string }): ReactNode {
  const listId = useId();
  const [chosen, setChosen] = useState(defaultValue);
  const first = usePages<GroupInfo>({ path: "/v1/groups", query: { limit: MAX_CHOICES } });
  const matching = usePages<GroupInfo>(
    { path: "/v1/groups", query: { search: chosen, limit: MAX_CHOICES } },
    { enabled: first.hasMore },
  );
  const names = (first.hasMore ? matching : first).items.map(({ name }) => name);

  if (first.hasMore) {
    return (
      <>
        <Field label="Group">
          <Input
            name="group"
            required
            list={listId}
            value={chosen ?? ""}
            onChange={({ target }) => setChosen(target.value)}
          />
        </Field>
        <datalist id={listId}>
          {names.map((name) => (
            <option key={name}>{name}</option>
          ))}
        </datalist>
      </>
    );
  }
  const isNone = !first.isPending && names.length === 0;
  return (
    <Field label="Group" hint={first.error?.message ?? (isNone && "Create a group first.")}>
      <Select
        name="group"
        required
        options={first.isPending && chosen ? [chosen] : names}
        value={chosen ?? (names.includes("default") ? "default" : names[0])}
        onChange={setChosen}
      />
    </Field>
  );
}
