"use client";

import { Camera, GitFork, Pause, Timer } from "lucide-react";
import { useParams } from "next/navigation";
import type { ReactNode } from "react";
import { hasStatus } from "@/components/api/request";
import { ForkDialog, TakeSnapshotDialog } from "@/components/history/dialogs";
import { NotFound } from "@/components/shell/not-found-page";
import { ActionButton } from "@/components/ui/action";
import { Badge } from "@/components/ui/badge";
import { DialogButton } from "@/components/ui/dialog";
import { Crumb, PageHeader } from "@/components/ui/layout";
import { Menu } from "@/components/ui/menu";
import { Notice } from "@/components/ui/notice";
import { Loaded } from "@/components/ui/states";
import { Tabs } from "@/components/ui/tabs";
import { Countdown } from "@/components/ui/time";
import { usePrimitiveActions } from "./actions";
import { OpenPrimitive, usePrimitive } from "./context";
import { TYPES, TypeIcon } from "./types";
import { usePrimitiveInfo } from "./use-primitive-info";

/** The header and tabs around each of a primitive's pages. */
export function PrimitiveFrame({ children }: { children: ReactNode }): ReactNode {
  const { id } = useParams<{ id: string }>();
  const query = usePrimitiveInfo(id);
  if (hasStatus(query.error, 404)) return <NotFound what="primitive" />;
  return (
    <Loaded query={query}>
      {(primitive) => (
        <OpenPrimitive key={id} value={primitive}>
          <Header />
          {children}
        </OpenPrimitive>
      )}
    </Loaded>
  );
}

function Header(): ReactNode {
  const { primitive, can, isAccount } = usePrimitive();
  const actions = usePrimitiveActions(primitive);
  const { id, name, group, type, paused, expires_at } = primitive;
  const href = `/primitives/${id}`;
  return (
    <>
      <PageHeader
        title={name}
        lead={
          <>
            <Crumb href={`/groups/${group}`}>{group}</Crumb>
            <TypeIcon type={type} />
          </>
        }
        badges={
          <>
            <Badge className="max-sm:hidden">{TYPES[type].label}</Badge>
            {expires_at && (
              <Badge tone="warning">
                <Timer />
                Deleted in <Countdown to={expires_at} />
              </Badge>
            )}
          </>
        }
      >
        {can("primitive_snapshot") && (
          <DialogButton icon={Camera} dialog={<TakeSnapshotDialog />}>
            <span className="max-sm:sr-only">Snapshot</span>
          </DialogButton>
        )}
        {can("primitive_fork") && (
          <DialogButton icon={GitFork} dialog={<ForkDialog />}>
            <span className="max-sm:sr-only">Fork</span>
          </DialogButton>
        )}
        <Menu label="More actions" items={Object.values(actions)} />
      </PageHeader>
      <Tabs
        label="Primitive"
        tabs={{
          Data: href,
          Changes: can(...TYPES[type].listTools) && `${href}/changes`,
          History: `${href}/history`,
          Audit: isAccount && `${href}/audit`,
          Stats: can(TYPES[type].readTool) && `${href}/stats`,
          Settings: `${href}/settings`,
        }}
      />
      {paused && (
        <Notice
          tone="warning"
          icon={Pause}
          action={<ActionButton action={actions.resume} />}
          banner
        >
          <b className="font-semibold">Paused.</b> Every read and write of its data is refused.
        </Notice>
      )}
    </>
  );
}
