"use client";

import { Compass } from "lucide-react";
import type { ReactNode } from "react";
import { LinkButton } from "@/components/ui/button";
import { Title } from "@/components/ui/layout";
import { Empty } from "@/components/ui/states";

export function NotFound({ what }: { what: string }): ReactNode {
  return (
    <Empty
      icon={Compass}
      title={`No such ${what}`}
      action={<LinkButton href="/">Go to the start</LinkButton>}
    >
      <Title>Not found</Title>
      The link may be mistyped, or lead to something that is deleted or out of this key's reach.
    </Empty>
  );
}

export function NotFoundPage(): ReactNode {
  return (
    <main className="flex h-dvh">
      <NotFound what="page" />
    </main>
  );
}
