import { MousePointerClick } from "lucide-react";
import type { ReactNode } from "react";
import { type CurlCalls, CurlSnippets } from "./curl";
import { Empty } from "./states";

interface Props {
  title: string;
  /** A first write to try. */
  calls: CurlCalls;
  children: ReactNode;
}

/** The placeholder of a `SplitView`. */
export function NothingOpen({ title, calls, children }: Props): ReactNode {
  return (
    <div className="m-auto w-full max-w-xl px-6 pb-10">
      <Empty icon={MousePointerClick} title={title}>
        {children}
      </Empty>
      <CurlSnippets calls={calls} />
    </div>
  );
}
