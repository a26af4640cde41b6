"use client";

import { QueryClientProvider } from "@tanstack/react-query";
import { useRouter } from "next/navigation";
import { type ReactNode, useEffect, useState } from "react";
import { createQueryClient } from "@/components/api/query-client";
import { hasDrafts } from "@/components/editing/drafts";
import { Toasts } from "@/components/ui/toast";
import { Address } from "./address";
import { WaitingNotice } from "./waiting-notice";

function warnOfDrafts(event: BeforeUnloadEvent): void {
  if (hasDrafts()) event.preventDefault();
}

export function Providers({ children }: { children: ReactNode }): ReactNode {
  const router = useRouter();
  const [client] = useState(() =>
    createQueryClient(() => {
      const here = location.pathname + location.search;
      if (location.pathname === "/sign-in") return;
      router.replace(here === "/" ? "/sign-in" : `/sign-in?next=${encodeURIComponent(here)}`);
    }),
  );
  useEffect(() => {
    window.addEventListener("beforeunload", warnOfDrafts);
    return () => window.removeEventListener("beforeunload", warnOfDrafts);
  }, []);
  return (
    <QueryClientProvider client={client}>
      <Address>{children}</Address>
      <WaitingNotice />
      <Toasts />
    </QueryClientProvider>
  );
}
