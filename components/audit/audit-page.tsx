"use client";

import type { ReactNode } from "react";
import { AccountOnly } from "@/components/shell/account-only";
import { PageHeader } from "@/components/ui/layout";
import { AuditLog } from "./audit-log";

export function AuditPage(): ReactNode {
  return (
    <AccountOnly>
      <PageHeader title="Audit log" />
      <AuditLog path="/v1/audit" />
    </AccountOnly>
  );
}
