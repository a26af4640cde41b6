"use client";

import type { ReactNode } from "react";
import { PageHeader } from "@/components/ui/layout";
import { NewPrimitiveButton } from "./new-primitive";
import { PrimitiveTable } from "./primitive-table";

export function PrimitivesPage(): ReactNode {
  return (
    <>
      <PageHeader title="Primitives">
        <NewPrimitiveButton />
      </PageHeader>
      <PrimitiveTable />
    </>
  );
}
