import type { ReactNode } from "react";
import { MIB } from "@/lib/core/limits";
import { Field, Input } from "./fields";

interface Props {
  label: string;
  name: string;
  hint: string;
  bytes?: number | null;
}

/** A size that is typed in MiB. Read it with `bytesOf`. */
export function SizeField({ label, name, hint, bytes }: Props): ReactNode {
  const mib = typeof bytes === "number" ? bytes / MIB : undefined;
  return (
    <Field label={`${label} (MiB)`} hint={hint}>
      <Input name={name} type="number" min={0} step="any" defaultValue={mib} />
    </Field>
  );
}

export function bytesOf(mib: string | undefined): number | null {
  return mib === undefined ? null : Math.round(Number(mib) * MIB);
}
