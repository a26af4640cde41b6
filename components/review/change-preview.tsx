import type { ReactNode } from "react";
import { ListStates } from "@/components/list/list-states";
import { RowName } from "@/components/list/row-parts";
import { usePrimitive } from "@/components/primitive/context";
import { Link } from "@/components/ui/link";
import { ChangeBadge } from "./change-badge";
import { changesHref, type Sides, useChanges } from "./differences";

const CHANGES_SHOWN = 6;

/** The first few differences, for a dialog that is about to make them. */
export function ChangePreview({ sides }: { sides: Sides }): ReactNode {
  const { primitive } = usePrimitive();
  const changes = useChanges(sides, CHANGES_SHOWN);
  return (
    <div className="flex flex-col rounded-lg border bg-surface">
      <ListStates
        list={changes}
        empty={<p className="px-3 py-2 text-muted">Nothing would change.</p>}
      >
        <ul aria-label="What would change" className="grid grid-cols-1 gap-1.5 p-3">
          {changes.items.map(({ key, change }) => (
            <li key={key} className="flex items-center gap-2">
              <ChangeBadge change={change} />
              <RowName name={key} />
            </li>
          ))}
        </ul>
        <Link
          href={changesHref(primitive.id, sides)}
          className="border-t px-3 py-2 font-medium text-accent -outline-offset-2"
        >
          {changes.hasMore ? "There are more. Review them all" : "Review them side by side"}
        </Link>
      </ListStates>
    </div>
  );
}
