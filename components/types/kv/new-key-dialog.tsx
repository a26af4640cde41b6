import { type ReactNode, useState } from "react";
import { api, explainConflict } from "@/components/api/request";
import { DurationField, EDITOR_FIELD, Field, FileInput, Input } from "@/components/ui/fields";
import { FormDialog, type FormValues } from "@/components/ui/form-dialog";
import { Segmented } from "@/components/ui/segmented";
import { type Content, readValueFile, valueFields } from "./content";
import { Editor, JsonEditor } from "./editors";
import { useKeyRequest } from "./requests";

const SOURCES = { json: "JSON", text: "Text as bytes", file: "File" };

interface Props {
  prefix: string;
  onCreated: (key: string) => unknown;
}

export function NewKeyDialog({ prefix, onCreated }: Props): ReactNode {
  const keyRequest = useKeyRequest();
  const [source, setSource] = useState<keyof typeof SOURCES>("json");
  const [text, setText] = useState("");
  const [file, setFile] = useState<File>();

  async function content(): Promise<Content> {
    if (source === "json") return text;
    if (source === "text") return new TextEncoder().encode(text);
    if (!file) throw new Error("Choose a file first.");
    return readValueFile(file);
  }

  async function create({ key = "", ttl }: FormValues): Promise<void> {
    const body = { ...valueFields(await content()), ttl, if_version: 0 };
    await api({ ...keyRequest(key), method: "PUT", body }).catch(
      explainConflict("A key with this name already exists."),
    );
    onCreated(key);
  }

  const ValueEditor = source === "json" ? JsonEditor : Editor;
  return (
    <FormDialog wide title="New key" submit="Create" done="Created the key" action={create}>
      <div className="grid gap-4 sm:grid-cols-[1fr_12rem]">
        <Field label="Key">
          <Input name="key" required defaultValue={prefix} className="font-mono" />
        </Field>
        <DurationField label="Expires in (optional)" name="ttl" />
      </div>
      <Segmented label="Kind of value" options={SOURCES} value={source} onChange={setSource} />
      {source === "file" ? (
        <Field label="File to store">
          <FileInput onFile={setFile} />
        </Field>
      ) : (
        <ValueEditor label="Value" value={text} onChange={setText} className={EDITOR_FIELD} />
      )}
    </FormDialog>
  );
}
