"use client";

import type { ReactNode } from "react";
import { Setting } from "@/components/ui/action";
import { CopyBlock } from "@/components/ui/copy";
import { CurlButton } from "@/components/ui/curl";
import { formatDateTime } from "@/components/ui/format";
import { Card, PageBody } from "@/components/ui/layout";
import { usePrimitiveActions } from "./actions";
import { usePrimitive } from "./context";

export function SettingsTab(): ReactNode {
  const { primitive, request } = usePrimitive();
  const actions = usePrimitiveActions(primitive);
  const calls = {
    "Get this primitive": request(""),
    "Get its stats": request("/stats"),
    "Export it": actions.export && {
      ...request("/export"),
      outputFile: `${primitive.name}.sqlite`,
    },
  };
  return (
    <PageBody className="max-w-3xl gap-3">
      <Card
        title="Id"
        description="Every API call names the primitive by this id, which never changes."
        actions={<CurlButton calls={calls} />}
      >
        <CopyBlock label="id" text={primitive.id} />
      </Card>
      <Setting title="Name" action={actions.rename}>
        {primitive.name}
      </Setting>
      <Setting title="Expiry" action={actions.expire}>
        {primitive.expires_at
          ? `This fork will be deleted on ${formatDateTime(primitive.expires_at)}.`
          : "This fork is kept until someone deletes it."}
      </Setting>
      <Setting title="Export" action={actions.export}>
        Download a consistent copy of the data, as a SQLite file.
      </Setting>
      <Setting title="Import" action={actions.import}>
        Fill it from the export of another one of its type.
      </Setting>
      <Setting title="Pause" action={actions.pause}>
        Stop every read and write of its data, without losing any.
      </Setting>
      <Setting title="Delete" action={actions.delete}>
        Remove the primitive with its data and snapshots. This cannot be undone.
      </Setting>
    </PageBody>
  );
}
