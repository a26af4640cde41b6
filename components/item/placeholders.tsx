import { Ghost, MousePointerClick } from "lucide-react";
import type { ReactNode } from "react";
import type { CurlCalls } from "@/components/ui/curl";
import { CurlSnippets } from "@/components/ui/curl";
import { Empty } from "@/components/ui/states";

interface NothingOpenProps {
  noun: string;
  /** A first call to try. */
  calls?: CurlCalls;
  /** What is worth knowing of this type, in place of how to use the list. */
  children?: ReactNode;
}

/** The placeholder of a `SplitView`. */
export function NothingOpen({ noun, calls = {}, children }: NothingOpenProps): ReactNode {
  return (
    <div className="m-auto w-full max-w-xl px-6 pb-10">
      <Empty icon={MousePointerClick} title={`No ${noun} is open`}>
        {children ?? "In the list, arrows move and Enter opens."}
      </Empty>
      <CurlSnippets calls={calls} />
    </div>
  );
}

interface MissingProps {
  noun: string;
  name: string;
  /** What may have become of it. */
  fate?: string;
  action?: ReactNode;
}

/** Stands in for an item that the address names, and that is not there. */
export function Missing({ noun, name, fate = "was deleted", action }: MissingProps): ReactNode {
  return (
    <Empty icon={Ghost} title={`No such ${noun}`} action={action}>
      <code>{name}</code> {fate}, or never existed.
    </Empty>
  );
}
