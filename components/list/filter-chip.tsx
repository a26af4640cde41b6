import { X } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";

interface Props {
  name: string;
  value: string | null;
  onRemove: () => unknown;
}

/** A filter that is on and has no control of its own. */
export function FilterChip({ name, value, onRemove }: Props): ReactNode {
  if (!value) return null;
  return (
    <Button
      label={`Remove the filter ${name}: ${value}`}
      className="max-w-full border-0 bg-accent-soft font-normal text-accent"
      onClick={() => onRemove()}
    >
      <span className="truncate">
        {name}: {value}
      </span>
      <X className="size-3.5" />
    </Button>
  );
}
