"use client";

import type { ReactNode } from "react";
import { AccountOnly } from "@/components/shell/account-only";
import { PageBody } from "@/components/ui/layout";
import { UsageCard } from "@/components/usage/usage-card";
import { useGroup } from "./context";

export function GroupUsageTab(): ReactNode {
  return (
    <AccountOnly>
      <PageBody>
        <UsageCard group={useGroup().name} />
      </PageBody>
    </AccountOnly>
  );
}
