"use client";

import type { ReactNode } from "react";
import { usePrimitive } from "@/components/primitive/context";
import { AccountOnly } from "@/components/shell/account-only";
import { AuditLog } from "./audit-log";

export function AuditTab(): ReactNode {
  return (
    <AccountOnly>
      <AuditLog path={usePrimitive().request("/audit").path} ofOnePrimitive />
    </AccountOnly>
  );
}
