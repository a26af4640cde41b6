"use client";

import { redirect } from "next/navigation";
import type { ReactNode } from "react";
import { useApi } from "@/components/api/queries";
import { useSession } from "@/components/api/session";
import { NewPrimitiveButton } from "@/components/primitive/new-primitive";
import { PageBody, PageHeader } from "@/components/ui/layout";
import { Loaded } from "@/components/ui/states";
import { useSelection } from "@/components/ui/url-state";
import { UsageCard } from "@/components/usage/usage-card";
import type { WorkspaceInfo } from "@/lib/workspace/schemas";
import { FirstRun } from "./first-run";
import { RecentActivity } from "./recent-activity";
import { WorkspaceFigures } from "./workspace-figures";

export function OverviewPage(): ReactNode {
  const { group } = useSession().me;
  if (group !== null) redirect(`/groups/${group}`);
  return <Overview />;
}

function Overview(): ReactNode {
  const workspace = useApi<WorkspaceInfo>({ path: "/v1/workspace" });
  // The guide stays up once its first step has made a primitive.
  const [firstId, setFirstId] = useSelection("first");
  return (
    <>
      <PageHeader title="Overview">
        <NewPrimitiveButton />
      </PageHeader>
      <Loaded query={workspace}>
        {(data) =>
          data.primitives === 0 || firstId ? (
            <FirstRun storeId={firstId} onCreated={setFirstId} />
          ) : (
            <PageBody>
              <WorkspaceFigures workspace={data} />
              <UsageCard />
              <RecentActivity />
            </PageBody>
          )
        }
      </Loaded>
    </>
  );
}
