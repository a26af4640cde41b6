"use client";

import { KeyRound } from "lucide-react";
import type { ReactNode } from "react";
import { AccountOnly } from "@/components/shell/account-only";
import { Setting } from "@/components/ui/action";
import { LinkButton } from "@/components/ui/button";
import { Card, PageBody } from "@/components/ui/layout";
import { useGroupActions } from "./actions";
import { useGroup } from "./context";
import { storageOf } from "./storage";

export function GroupSettingsTab(): ReactNode {
  const group = useGroup();
  const actions = useGroupActions(group);
  return (
    <AccountOnly>
      <PageBody className="max-w-3xl gap-3">
        <Setting title="Name" action={actions.rename}>
          {group.name}
        </Setting>
        <Setting title="Storage" action={actions.cap}>
          {storageOf(group)} used{group.max_bytes === null && ", with no cap"}.
        </Setting>
        <Card
          title="Access"
          description="A key scoped to this group reaches its primitives and nothing else."
          actions={
            <LinkButton icon={KeyRound} href={`/api-keys?group=${group.name}`}>
              Its API keys
            </LinkButton>
          }
        />
        <Setting title="Delete" action={actions.delete}>
          Remove the group with its primitives and API keys. This cannot be undone.
        </Setting>
      </PageBody>
    </AccountOnly>
  );
}
