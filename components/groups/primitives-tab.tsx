"use client";

import type { ReactNode } from "react";
import { PrimitiveTable } from "@/components/primitive/primitive-table";
import { useGroup } from "./context";

export function GroupPrimitivesTab(): ReactNode {
  return <PrimitiveTable group={useGroup().name} />;
}
