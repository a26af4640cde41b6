import { ArrowRight, Check, LoaderCircle, Sparkles } from "lucide-react";
import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { twMerge } from "tailwind-merge";
import { curlCommand } from "@/components/api/curl";
import { useAction, useApi } from "@/components/api/queries";
import { api } from "@/components/api/request";
import { primitiveRequest } from "@/components/primitive/context";
import { Button, LinkButton } from "@/components/ui/button";
import { CopyBlock } from "@/components/ui/copy";
import { Card, PageBody } from "@/components/ui/layout";
import { SECOND_MS } from "@/lib/core/limits";
import type { PrimitiveStats } from "@/lib/primitives/schemas";
import type { NewApiKey } from "@/lib/workspace/schemas";
import { createWithGroup, loadSampleData } from "./sample-data";

const FIRST = { type: "kv", name: "agent-state", group: "default" } as const;
const WRITE_TITLE = "Write a key with curl";

interface Props {
  storeId: string | null;
  onCreated: (id: string) => unknown;
}

export function FirstRun({ storeId, onCreated }: Props): ReactNode {
  const router = useRouter();
  const store = useAction(async () => onCreated((await createWithGroup(FIRST)).id));
  const sample = useAction(async () => router.push(await loadSampleData()));
  const key = useAction(() =>
    api<NewApiKey>({
      method: "POST",
      path: "/v1/api-keys",
      body: { name: "first-agent", group: FIRST.group },
    }),
  );
  return (
    <PageBody className="max-w-2xl gap-6 md:pt-12">
      <div>
        <h2 className="font-semibold text-xl tracking-tight">Give your first agent some state</h2>
        <p className="mt-1 text-base text-muted">
          Three steps, from an empty server to a first write.
        </p>
      </div>
      <ol className="grid grid-cols-1 gap-6">
        <Step number={1} title="Create a KV store" isDone={storeId !== null}>
          <p className="text-muted">
            It is named <code>{FIRST.name}</code>, in the group <code>{FIRST.group}</code>.
          </p>
          {!storeId && (
            <Button variant="primary" busy={store.isPending} onClick={() => store.mutate()}>
              Create the store
            </Button>
          )}
        </Step>
        <Step number={2} title="Make an API key" isDone={key.isSuccess}>
          <p className="text-muted">
            It reaches only that group, and is shown once. Paste the line into a terminal.
          </p>
          {key.data && (
            <CopyBlock
              label="API key"
              text={`export PRIMITIVES_API_KEY=${key.data.key}`}
              className="w-full"
            />
          )}
          {storeId && !key.data && (
            <Button variant="primary" autoFocus busy={key.isPending} onClick={() => key.mutate()}>
              Make the key
            </Button>
          )}
        </Step>
        {storeId ? <FirstWrite storeId={storeId} /> : <Step number={3} title={WRITE_TITLE} />}
      </ol>
      <Card
        title="Or look around first"
        description="Adds a group named sample, with a primitive of each type, snapshots and a fork."
        actions={
          <Button icon={Sparkles} busy={sample.isPending} onClick={() => sample.mutate()}>
            Load sample data
          </Button>
        }
      />
    </PageBody>
  );
}

function FirstWrite({ storeId }: { storeId: string }): ReactNode {
  const stats = useApi<PrimitiveStats>(primitiveRequest(storeId, "/stats"), {
    refetchInterval: ({ state }) => (state.data?.items || state.error ? false : SECOND_MS),
  });
  const hasArrived = Boolean(stats.data?.items);
  const write = primitiveRequest(storeId, "/keys/hello", {
    method: "PUT",
    body: { value: { from: "curl" } },
  });
  return (
    <Step number={3} title={WRITE_TITLE} isDone={hasArrived}>
      <CopyBlock label="command" text={curlCommand(location.origin, write)} className="w-full" />
      <p role="status" className="flex items-center gap-2 text-muted">
        {!hasArrived && !stats.error && <LoaderCircle className="animate-spin" />}
        {stats.error?.message ??
          (hasArrived ? "Your write has arrived." : "Waiting for the write…")}
      </p>
      {hasArrived && (
        <LinkButton variant="primary" icon={ArrowRight} href={`/primitives/${storeId}?key=hello`}>
          Open the store
        </LinkButton>
      )}
    </Step>
  );
}

interface StepProps {
  number: number;
  title: string;
  isDone?: boolean;
  children?: ReactNode;
}

function Step({ number, title, isDone, children }: StepProps): ReactNode {
  return (
    <li className="flex gap-3">
      <span
        className={twMerge(
          "grid size-6 shrink-0 place-items-center rounded-full border border-line-strong font-medium text-muted text-xs",
          isDone && "border-accent bg-accent text-surface",
        )}
      >
        {isDone ? <Check aria-label="done" className="size-3.5 stroke-3" /> : number}
      </span>
      <div className="flex min-w-0 flex-1 flex-col items-start gap-2">
        <h3 className="font-semibold leading-6">{title}</h3>
        {children}
      </div>
    </li>
  );
}
