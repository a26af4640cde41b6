"use client";

import { useParams } from "next/navigation";
import type { ReactNode } from "react";
import { useApi } from "@/components/api/queries";
import { hasStatus } from "@/components/api/request";
import { useSession } from "@/components/api/session";
import { NewPrimitiveButton } from "@/components/primitive/new-primitive";
import { NotFound } from "@/components/shell/not-found-page";
import { Badge } from "@/components/ui/badge";
import { Crumb, PageHeader } from "@/components/ui/layout";
import { Loaded } from "@/components/ui/states";
import { Tabs } from "@/components/ui/tabs";
import type { GroupInfo } from "@/lib/workspace/schemas";
import { OpenGroup } from "./context";
import { storageOf } from "./storage";

/** The header and tabs around each of a group's pages. */
export function GroupFrame({ children }: { children: ReactNode }): ReactNode {
  const { name } = useParams<{ name: string }>();
  const { can, isAccount } = useSession();
  const href = `/groups/${name}`;
  const query = useApi<GroupInfo>({ path: `/v1${href}` });
  if (hasStatus(query.error, 404) || hasStatus(query.error, 403)) return <NotFound what="group" />;
  return (
    <Loaded query={query}>
      {(group) => (
        <OpenGroup key={name} value={group}>
          <PageHeader
            title={name}
            lead={isAccount && <Crumb href="/groups">Groups</Crumb>}
            badges={<Badge>{storageOf(group)}</Badge>}
          >
            <NewPrimitiveButton group={name} />
          </PageHeader>
          <Tabs
            label="Group"
            tabs={{
              Primitives: href,
              Checkpoints: can("primitive_snapshot") && `${href}/checkpoints`,
              Usage: isAccount && `${href}/usage`,
              Settings: isAccount && `${href}/settings`,
            }}
          />
          {children}
        </OpenGroup>
      )}
    </Loaded>
  );
}
