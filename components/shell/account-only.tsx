import type { ReactNode } from "react";
import { useSession } from "@/components/api/session";
import { NotAllowed } from "@/components/ui/states";

/** No link leads a scoped key here, but an address can. */
export function AccountOnly({ children }: { children: ReactNode }): ReactNode {
  return useSession().isAccount ? children : <NotAllowed needs="an account key" />;
}
