import { type ReactNode, useRef, useState } from "react";
import { api, hasStatus } from "@/components/api/request";
import { formatJson, toRawJson } from "@/components/editing/json-text";
import { usePrimitive } from "@/components/primitive/context";
import { DurationField, Field, Input, Textarea } from "@/components/ui/fields";
import { FormDialog, type FormValues } from "@/components/ui/form-dialog";
import type { Memory } from "@/lib/types/memory/schemas";
import { useMemoryRequest } from "./requests";
import { formatTags, parseTags } from "./tags";

/** The fields of a request for what was typed. A blank one is null, which clears it in an edit. */
function fieldsOf({ text, thread, tags, metadata, ttl }: FormValues): Record<string, unknown> {
  return {
    text,
    thread: thread ?? null,
    tags: parseTags(tags),
    metadata: metadata?.trim() ? toRawJson(metadata) : null,
    ttl: ttl && ttl.trim().toLowerCase() !== "never" ? ttl : null,
  };
}

/** What the form holds before anything is typed. A text area has only LF for line ends. */
function valuesFor({ text, thread, tags, metadata }: Memory): FormValues {
  return {
    text: text.replace(/\r\n?/g, "\n"),
    thread: thread ?? undefined,
    tags: formatTags(tags) || undefined,
    metadata: metadata.text === "{}" ? undefined : formatJson(metadata.text),
  };
}

function Fields({ initial, ttlHint }: { initial: FormValues; ttlHint?: string }): ReactNode {
  return (
    <>
      <Field label="Text">
        <Textarea name="text" required rows={6} dir="auto" defaultValue={initial.text} />
      </Field>
      <div className="grid gap-4 sm:grid-cols-3">
        <Field label="Thread (optional)" hint="Its memories are each other's context.">
          <Input name="thread" defaultValue={initial.thread} />
        </Field>
        <Field label="Tags (optional)" hint="With commas between them.">
          <Input name="tags" defaultValue={initial.tags} />
        </Field>
        <DurationField label="Expires in (optional)" hint={ttlHint} name="ttl" />
      </div>
      <Field label="Metadata (optional)">
        <Textarea
          name="metadata"
          placeholder="A JSON object"
          defaultValue={initial.metadata}
          className="font-mono text-xs"
        />
      </Field>
    </>
  );
}

interface NewProps {
  initial: FormValues;
  onCreated: (id: string) => unknown;
}

export function NewMemoryDialog({ initial, onCreated }: NewProps): ReactNode {
  const { request } = usePrimitive();
  async function create(values: FormValues): Promise<void> {
    const body = { memories: [fieldsOf(values)] };
    const call = request("/memories", { method: "POST", body });
    const { data } = await api<{ data: [Memory] }>(call).catch((error) => {
      throw new Error(error.message.replace("memories[0]: ", ""));
    });
    onCreated(data[0].id);
  }
  return (
    <FormDialog wide title="New memory" submit="Remember" done="Remembered" action={create}>
      <Fields initial={initial} />
    </FormDialog>
  );
}

export function EditMemoryDialog({ memory }: { memory: Memory }): ReactNode {
  const request = useMemoryRequest(memory.id);
  // The page behind may refresh, but the edit is of what was on screen when it began.
  const [initial] = useState(valuesFor(memory));
  const version = useRef(memory.version);

  async function save(values: FormValues): Promise<void> {
    const changed = Object.entries(fieldsOf(values)).filter(
      ([name]) => values[name] !== initial[name],
    );
    if (changed.length === 0) return;
    const body = { ...Object.fromEntries(changed), if_version: version.current };
    try {
      await api({ ...request, method: "PATCH", body });
    } catch (error) {
      if (!hasStatus(error, 412)) throw error;
      version.current = (await api<Memory>(request)).version;
      throw new Error(
        "This memory changed while you were editing, so nothing was saved. Save again to write the fields that you changed over it, or cancel to see it.",
      );
    }
  }
  const ttlHint = memory.expires_at === null ? undefined : 'Blank keeps it; "never" clears it.';
  return (
    <FormDialog wide title="Edit memory" submit="Save" done="Saved" action={save}>
      <Fields initial={initial} ttlHint={ttlHint} />
    </FormDialog>
  );
}
