import { type ReactNode, useId } from "react";
import { TYPES } from "@/components/primitive/types";
import { Button } from "@/components/ui/button";
import { Checkbox } from "@/components/ui/fields";
import { TOOLS, type Tool } from "@/lib/core/tools";

const READ_ONLY: Tool[] = [
  "kv_get",
  "kv_list",
  "db_query",
  "fs_read",
  "memory_recall",
  "vault_list",
  "storage_read",
];
const PRESETS: Record<string, readonly Tool[]> = { All: TOOLS, "Read only": READ_ONLY, None: [] };

/** A tool's name starts with the type that it acts on. */
const FAMILIES = Object.entries({ primitive: { label: "Any primitive" }, ...TYPES }).map(
  ([prefix, { label }]) => ({
    label,
    tools: TOOLS.filter((tool) => tool.startsWith(`${prefix}_`)),
  }),
);

interface Props {
  value: readonly Tool[];
  onChange: (tools: readonly Tool[]) => void;
}

export function ToolPicker({ value, onChange }: Props): ReactNode {
  const id = useId();
  function toggle(toggled: Tool): void {
    onChange(TOOLS.filter((tool) => value.includes(tool) !== (tool === toggled)));
  }
  return (
    <fieldset aria-labelledby={id} className="min-w-0 rounded-lg border">
      <div className="flex items-center border-b py-1 pr-1 pl-3">
        <p className="flex-1">
          <span id={id} className="font-medium">
            Tools
          </span>{" "}
          <span className="text-muted tabular-nums">
            {value.length} of {TOOLS.length}
          </span>
        </p>
        {Object.entries(PRESETS).map(([name, tools]) => (
          <Button key={name} variant="ghost" onClick={() => onChange(tools)}>
            {name}
          </Button>
        ))}
      </div>
      <div className="grid grid-cols-[repeat(auto-fill,minmax(9.5rem,1fr))] gap-3 p-3">
        {FAMILIES.map(({ label, tools }) => (
          <fieldset key={label}>
            <legend className="mb-0.5 text-muted text-xs">{label}</legend>
            {tools.map((tool) => (
              <Checkbox key={tool} checked={value.includes(tool)} onChange={() => toggle(tool)}>
                <code className="text-xs">{tool}</code>
              </Checkbox>
            ))}
          </fieldset>
        ))}
      </div>
    </fieldset>
  );
}
