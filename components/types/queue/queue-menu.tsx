import { RotateCcw } from "lucide-react";
import type { ReactNode } from "react";
import { api } from "@/components/api/request";
import { NO_WAY_BACK } from "@/components/item/delete-dialog";
import { usePrimitive } from "@/components/primitive/context";
import { ConfirmDialog, FormDialog } from "@/components/ui/form-dialog";
import { plural } from "@/components/ui/format";
import { Menu, removal } from "@/components/ui/menu";
import { toast } from "@/components/ui/toast";
import type { QueueInfo } from "@/lib/types/queue/schemas";
import { useQueueRequest } from "./requests";
import { countJobs } from "./states";

interface Props {
  queue: QueueInfo;
  onPurged?: () => unknown;
}

export function QueueMenu(props: Props): ReactNode {
  const { name, dead } = props.queue;
  const canManage = usePrimitive().can("queue_manage");
  const redrive = {
    label: "Redrive dead jobs",
    icon: RotateCcw,
    dialog: <RedriveDialog {...props} />,
  };
  const purge = removal("Purge", <PurgeDialog {...props} />);
  return (
    <Menu
      label={`Actions for the queue ${name}`}
      items={[canManage && dead > 0 && redrive, canManage && purge]}
    />
  );
}

function RedriveDialog({ queue }: Props): ReactNode {
  const request = useQueueRequest()(queue.name);
  return (
    <FormDialog
      title={`Redrive ${plural(queue.dead, "dead job")}?`}
      description={`Every dead job of ${queue.name} becomes ready again, with no attempts.`}
      submit="Redrive"
      action={async () => {
        const call = request("/redrive", { method: "POST" });
        const { redriven } = await api<{ redriven: number }>(call);
        toast(`Redrove ${plural(redriven, "job")}`);
      }}
    />
  );
}

function PurgeDialog({ queue, onPurged }: Props): ReactNode {
  const request = useQueueRequest()(queue.name);
  return (
    <ConfirmDialog
      title={`Purge ${queue.name}?`}
      description={`The queue and its ${plural(countJobs(queue), "job")} will be lost, leased ones too. ${NO_WAY_BACK}`}
      typeToConfirm={queue.name}
      submit="Purge"
      action={async () => {
        const { deleted } = await api<{ deleted: number }>(request("", { method: "DELETE" }));
        toast(`Purged ${plural(deleted, "job")}`);
        onPurged?.();
      }}
    />
  );
}
