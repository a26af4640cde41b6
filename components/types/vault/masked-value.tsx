import { Eye, EyeOff } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { useAction } from "@/components/api/queries";
import { usePrimitive } from "@/components/primitive/context";
import { Button } from "@/components/ui/button";
import { CopyButton } from "@/components/ui/copy";
import { MINUTE_MS } from "@/lib/core/limits";
import { useSecretCalls } from "./requests";

/** The same for every value, so that it gives away no length. */
const MASK = "••••••••••••";

interface Props {
  name: string;
  version?: number;
  /** As in "Reveal <label>". */
  label: string;
}

/** Holds a value only while it shows it, which is for a minute at most. */
export function MaskedValue({ name, version, label }: Props): ReactNode {
  const { can } = usePrimitive();
  const { readValue } = useSecretCalls();
  const [value, setValue] = useState<string>();
  const reveal = useAction(async () => setValue(await readValue(name, version)));
  const isShown = value !== undefined;
  useEffect(() => {
    if (!isShown) return;
    const timer = setTimeout(() => setValue(undefined), MINUTE_MS);
    return () => clearTimeout(timer);
  }, [isShown]);
  return (
    <figure
      aria-label={label}
      className="flex min-w-0 items-start rounded-lg border bg-canvas pr-1"
    >
      <pre className="min-w-0 flex-1 whitespace-pre-wrap break-all py-2.5 pl-3 text-xs leading-5">
        {value || <span className="text-muted">{isShown ? <i>Empty</i> : MASK}</span>}
      </pre>
      {can("vault_read") && (
        <>
          <Button
            variant="ghost"
            icon={isShown ? EyeOff : Eye}
            label={`${isShown ? "Hide" : "Reveal"} ${label}`}
            busy={reveal.isPending}
            onClick={() => (isShown ? setValue(undefined) : reveal.mutate())}
            className="mt-1"
          />
          <CopyButton
            text={value ?? (() => readValue(name, version))}
            label={`Copy ${label}`}
            className="mt-1"
          />
        </>
      )}
    </figure>
  );
}
