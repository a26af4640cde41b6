import type { ReactNode } from "react";
import { Failed } from "@/components/ui/states";

/** Takes the place of a page that threw, so that the sidebar and unsaved edits survive. */
export function CrashPage({ error, reset }: { error: Error; reset: () => void }): ReactNode {
  return <Failed error={error} retry={reset} />;
}
