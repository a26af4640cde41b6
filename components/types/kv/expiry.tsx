import { Pencil } from "lucide-react";
import { Popover } from "radix-ui";
import { type ReactNode, useState } from "react";
import { useAction } from "@/components/api/queries";
import { api } from "@/components/api/request";
import { usePrimitive } from "@/components/primitive/context";
import { Button } from "@/components/ui/button";
import { DurationField } from "@/components/ui/fields";
import { valuesOf } from "@/components/ui/form-dialog";
import { Notice } from "@/components/ui/notice";
import { Countdown } from "@/components/ui/time";
import type { KvEntry } from "@/lib/types/kv/schemas";

/** A key's time to live, counting down, and edited where it stands. */
export function Expiry({ entry }: { entry: KvEntry }): ReactNode {
  const { can } = usePrimitive();
  const [isOpen, setOpen] = useState(false);
  const left = <Countdown to={entry.expires_at} />;
  if (!can("kv_set")) return left;
  return (
    <Popover.Root open={isOpen} onOpenChange={setOpen}>
      <Popover.Trigger className="-ml-1 flex h-6 items-center gap-1.5 rounded px-1 hover:bg-hover">
        <span className="sr-only">Edit expiry:</span>
        {left}
        <Pencil className="size-3 text-muted" />
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Content
          aria-label="Expiry"
          align="start"
          sideOffset={4}
          collisionPadding={8}
          className="z-20 w-72 rounded-lg border bg-raised p-3 shadow-float"
        >
          <ExpiryForm entry={entry} onDone={() => setOpen(false)} />
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}

function ExpiryForm({ entry, onDone }: { entry: KvEntry; onDone: () => void }): ReactNode {
  const { request } = usePrimitive();
  const expire = useAction(
    (ttl: string | null) =>
      api(request("/expire", { method: "POST", body: { key: entry.key, ttl } })).then(onDone),
    { onError: () => {} },
  );
  return (
    <form
      className="grid gap-3"
      onSubmit={(event) => {
        event.preventDefault();
        expire.mutate(valuesOf(event.currentTarget).ttl ?? null);
      }}
    >
      <DurationField label="Expires in" name="ttl" required />
      {expire.error && <Notice tone="danger">{expire.error.message}</Notice>}
      <div className="flex justify-end gap-2">
        {entry.expires_at !== null && (
          <Button onClick={() => expire.mutate(null)}>Never expire</Button>
        )}
        <Button type="submit" variant="primary" busy={expire.isPending}>
          Set expiry
        </Button>
      </div>
    </form>
  );
}
