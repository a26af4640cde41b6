import { Terminal } from "lucide-react";
import type { ReactNode } from "react";
import { type CurlRequest, curlCommand } from "@/components/api/curl";
import { CopyBlock } from "./copy";
import { Dialog, DialogButton } from "./dialog";

/** Calls by their titles. Write `condition && request` to leave one out. */
export type CurlCalls = Record<string, CurlRequest | false>;

export function CurlSnippets({ calls }: { calls: CurlCalls }): ReactNode {
  return Object.entries(calls).map(
    ([title, request]) =>
      request && (
        <div key={title} className="grid gap-1.5">
          <p className="font-medium">{title}</p>
          <CopyBlock label={title} text={curlCommand(location.origin, request)} />
        </div>
      ),
  );
}

interface Props {
  calls: CurlCalls;
  label?: string;
  className?: string;
}

/** Opens the current view's calls as curl commands. Pass the requests that the view sends. */
export function CurlButton({ calls, label, className }: Props): ReactNode {
  return (
    <DialogButton
      variant="ghost"
      icon={Terminal}
      className={className}
      label={label ?? "Show as curl"}
      dialog={
        <Dialog
          wide
          title="This view, as curl"
          description="Set PRIMITIVES_API_KEY to an API key first."
        >
          <CurlSnippets calls={calls} />
        </Dialog>
      }
    />
  );
}
