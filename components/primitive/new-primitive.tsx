import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { api } from "@/components/api/request";
import { useSession } from "@/components/api/session";
import { GroupField } from "@/components/groups/group-field";
import { NewButton } from "@/components/ui/dialog";
import { NameField } from "@/components/ui/fields";
import { FormDialog } from "@/components/ui/form-dialog";
import type { PrimitiveInfo } from "@/lib/primitives/schemas";
import { TYPE_NAMES, TYPES, TypeIcon } from "./types";

export function NewPrimitiveButton({ group }: { group?: string }): ReactNode {
  if (!useSession().can("primitive_create")) return null;
  return <NewButton dialog={<CreateDialog group={group} />}>New primitive</NewButton>;
}

function CreateDialog({ group }: { group?: string }): ReactNode {
  const router = useRouter();
  return (
    <FormDialog
      title="New primitive"
      submit="Create"
      action={async (body) => {
        const { id } = await api<PrimitiveInfo>({ method: "POST", path: "/v1/primitives", body });
        router.push(`/primitives/${id}`);
      }}
    >
      <NameField />
      <fieldset className="grid gap-1.5 sm:grid-cols-2">
        <legend className="mb-1.5 font-medium">Type</legend>
        {TYPE_NAMES.map((type, index) => (
          <label
            key={type}
            className="relative grid grid-cols-[auto_1fr] items-center gap-x-2 rounded-md border px-2.5 py-1.5 outline-accent hover:bg-hover has-checked:border-accent has-checked:bg-accent-soft has-focus-visible:outline-2"
          >
            <input
              type="radio"
              name="type"
              value={type}
              defaultChecked={index === 0}
              className="absolute inset-0 size-full cursor-pointer opacity-0"
            />
            <TypeIcon type={type} />
            <span className="font-medium">{TYPES[type].label}</span>
            <span className="col-start-2 text-muted text-xs">{TYPES[type].summary}</span>
          </label>
        ))}
      </fieldset>
      <GroupField defaultValue={group} />
    </FormDialog>
  );
}
