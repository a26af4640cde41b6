import { Send } from "lucide-react";
import { type ReactNode, useState } from "react";
import { api } from "@/components/api/request";
import { JsonEditor } from "@/components/editing/json-editor";
import { toRawJson } from "@/components/editing/json-text";
import { usePrimitive } from "@/components/primitive/context";
import { DialogButton } from "@/components/ui/dialog";
import { DurationField, EDITOR_FIELD, Field, Input, NameField } from "@/components/ui/fields";
import { FormDialog, type FormValues } from "@/components/ui/form-dialog";
import { toast } from "@/components/ui/toast";
import { DEFAULT_JOB_ATTEMPTS } from "@/lib/core/limits";
import type { Job } from "@/lib/types/queue/schemas";
import { useQueueRequest } from "./requests";

interface Props {
  /** Without it, the dialog asks for one. */
  queue?: string;
  onSent?: (id: string) => unknown;
}

export function SendButton(props: Props): ReactNode {
  if (!usePrimitive().can("queue_send")) return null;
  return (
    <DialogButton variant="primary" icon={Send} dialog={<SendDialog {...props} />}>
      Send a job
    </DialogButton>
  );
}

function SendDialog({ queue, onSent }: Props): ReactNode {
  const queueRequest = useQueueRequest();
  const [text, setText] = useState("");

  async function send({ name = "", priority, max_attempts, ...rest }: FormValues): Promise<void> {
    const job = {
      ...rest,
      body: toRawJson(text),
      priority: priority && Number(priority),
      max_attempts: max_attempts && Number(max_attempts),
    };
    const call = queueRequest(queue ?? name)("/send", { method: "POST", body: { jobs: [job] } });
    const [{ id, deduplicated }] = (await api<{ data: [Job] }>(call)).data;
    toast(deduplicated ? "Not sent: a pending job has this deduplication key" : "Sent the job");
    onSent?.(id);
  }

  return (
    <FormDialog
      wide
      title={queue ? `Send a job to ${queue}` : "Send a job"}
      submit="Send"
      action={send}
    >
      {!queue && <NameField label="Queue" />}
      <div className="grid gap-1.5">
        <p className="font-medium">Body, as JSON</p>
        <JsonEditor label="Body" value={text} onChange={setText} className={EDITOR_FIELD} />
      </div>
      <div className="grid grid-cols-2 gap-4 sm:grid-cols-4">
        <DurationField label="Delay" name="delay" />
        <Field label="Priority">
          <Input name="priority" type="number" placeholder="0" />
        </Field>
        <Field label="Max attempts">
          <Input
            name="max_attempts"
            type="number"
            min={1}
            placeholder={`${DEFAULT_JOB_ATTEMPTS}`}
          />
        </Field>
        <Field label="Deduplication key">
          <Input name="dedup_key" className="font-mono" />
        </Field>
      </div>
    </FormDialog>
  );
}
