import { CircleAlert, LoaderCircle, Lock, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import type { Loadable } from "@/components/api/queries";
import { RequestError } from "@/components/api/request";
import { Button, LinkButton } from "./button";

interface EmptyProps {
  icon: LucideIcon;
  title: string;
  /** The next step. */
  action?: ReactNode;
  children?: ReactNode;
}

export function Empty({ icon: Icon, title, action, children }: EmptyProps): ReactNode {
  return (
    <div className="m-auto flex w-full max-w-sm flex-col items-center px-4 py-10 text-center">
      <span className="mb-3 grid size-10 place-items-center rounded-lg border bg-canvas text-muted">
        <Icon className="size-5" />
      </span>
      <p className="font-semibold">{title}</p>
      {children && <p className="wrap-anywhere mt-1 text-balance text-muted">{children}</p>}
      {action && <div className="mt-4 flex flex-wrap justify-center gap-2">{action}</div>}
    </div>
  );
}

export function Loading(): ReactNode {
  return (
    <div role="status" className="m-auto flex animate-late items-center gap-2 py-10 text-muted">
      <LoaderCircle className="animate-spin" />
      Loading…
    </div>
  );
}

export function Failed({ error, retry }: { error: Error; retry: () => unknown }): ReactNode {
  if (error instanceof RequestError && error.code === "plan_limit") {
    const plans = <LinkButton href="/workspace">See the plan</LinkButton>;
    return (
      <Empty icon={Lock} title="Not in this plan" action={plans}>
        {error.message}
      </Empty>
    );
  }
  return (
    <div role="alert" className="m-auto w-full">
      <Empty
        icon={CircleAlert}
        title="This could not be loaded"
        action={<Button onClick={() => retry()}>Try again</Button>}
      >
        {error.message}
      </Empty>
    </div>
  );
}

/** Stands in for a view that the signed-in key may not read. `needs` is a tool, or a kind of key. */
export function NotAllowed({ needs }: { needs: string }): ReactNode {
  return (
    <Empty icon={Lock} title="Not available to this key">
      This view needs {needs}.
    </Empty>
  );
}

interface LoadedProps<T> {
  query: Loadable & { data: T | undefined };
  children: (data: T) => ReactNode;
}

/** Shows one answer. Once there is one, it stays, so that a failed refresh interrupts nothing. */
export function Loaded<T>({ query, children }: LoadedProps<T>): ReactNode {
  if (query.data !== undefined) return children(query.data);
  return query.error ? <Failed error={query.error} retry={query.refetch} /> : <Loading />;
}
