import { Diff, Download, Ghost, Trash2, Upload } from "lucide-react";
import type { ReactNode } from "react";
import { useAction } from "@/components/api/queries";
import { saveFile } from "@/components/api/transfer";
import { ConflictDialog } from "@/components/editing/conflict-dialog";
import { SaveControls } from "@/components/editing/save-controls";
import { usePrimitive } from "@/components/primitive/context";
import { Button } from "@/components/ui/button";
import { CurlButton } from "@/components/ui/curl";
import { DialogButton } from "@/components/ui/dialog";
import { FileButton } from "@/components/ui/file-button";
import { ItemHeader } from "@/components/ui/item-header";
import { Facts } from "@/components/ui/layout";
import { Notice } from "@/components/ui/notice";
import { useShortcut } from "@/components/ui/shortcut";
import { Empty, Loaded } from "@/components/ui/states";
import { Ago } from "@/components/ui/time";
import type { KvEntry } from "@/lib/types/kv/schemas";
import { type Content, contentOf, readValueFile } from "./content";
import { DeleteKeyDialog } from "./delete-dialogs";
import { Expiry } from "./expiry";
import { IncrementDialog, isCounter } from "./increment-dialog";
import { NewKeyDialog } from "./new-key-dialog";
import { useKeyRequest } from "./requests";
import { type KeyEditor, useKeyEditor } from "./use-key-editor";
import { ValueView } from "./value-view";

interface Props {
  name: string;
  onDeleted: () => void;
}

export function KeyDetail({ name, onDeleted }: Props): ReactNode {
  const { can } = usePrimitive();
  const editor = useKeyEditor(name);
  const { content } = editor;
  const canEdit = can("kv_set");
  useShortcut("s", () => canEdit && editor.save());
  return (
    <Loaded query={editor.query}>
      {(entry) =>
        content === undefined ? (
          <Missing name={name} />
        ) : (
          <>
            <ItemHeader
              name={name}
              copyLabel="Copy the key's name"
              actions={
                <>
                  <Button
                    variant="ghost"
                    icon={Download}
                    label="Download the value"
                    onClick={() => saveFile(content, fileNameOf(name, content))}
                  />
                  {entry && <EntryActions entry={entry} editor={editor} onDeleted={onDeleted} />}
                </>
              }
            >
              {entry ? (
                <EntryFacts entry={entry} />
              ) : (
                <Notice tone="warning" className="flex-1">
                  This key was deleted or has expired. Your unsaved edit is still here.
                </Notice>
              )}
            </ItemHeader>
            <ValueView
              label="Value"
              content={content}
              onChange={canEdit ? editor.edit : undefined}
              actions={canEdit && <SaveControls editor={editor} />}
            />
            <ConflictDialog
              noun="key"
              editor={editor}
              stored={(theirs) => <ValueView label="Stored value" content={contentOf(theirs)} />}
              mine={<ValueView label="Your value" content={content} />}
            />
          </>
        )
      }
    </Loaded>
  );
}

function fileNameOf(key: string, content: Content): string {
  return typeof content === "string" && !key.endsWith(".json") ? `${key}.json` : key;
}

function Missing({ name }: { name: string }): ReactNode {
  const create = usePrimitive().can("kv_set") && (
    <DialogButton dialog={<NewKeyDialog prefix={name} onCreated={() => {}} />}>
      Create it
    </DialogButton>
  );
  return (
    <Empty icon={Ghost} title="No such key" action={create}>
      <code>{name}</code> was deleted, has expired, or was never set.
    </Empty>
  );
}

function EntryFacts({ entry }: { entry: KvEntry }): ReactNode {
  return (
    <Facts
      items={{
        Version: entry.version,
        Updated: <Ago at={entry.updated_at} />,
        Created: <Ago at={entry.created_at} />,
        Expires: <Expiry entry={entry} />,
      }}
    />
  );
}

interface ActionsProps {
  entry: KvEntry;
  editor: KeyEditor;
  onDeleted: () => void;
}

function EntryActions({ entry, editor, onDeleted }: ActionsProps): ReactNode {
  const { can } = usePrimitive();
  const request = useKeyRequest()(entry.key);
  const upload = useAction(async (file: File) => editor.edit(await readValueFile(file)));
  const body = { value: "new value", if_version: entry.version, keep_ttl: true };
  return (
    <>
      {can("kv_set") && entry.encoding === "bytes" && (
        <FileButton
          variant="ghost"
          icon={Upload}
          label="Replace with a file"
          onFiles={([file]) => upload.mutate(file)}
        />
      )}
      {can("kv_set") && isCounter(entry) && !editor.isDirty && (
        <DialogButton variant="ghost" icon={Diff} dialog={<IncrementDialog name={entry.key} />}>
          Increment
        </DialogButton>
      )}
      <CurlButton
        label="Show the key as curl"
        calls={{
          "Get this key": request,
          "Replace it, unless it has changed": can("kv_set") && { ...request, method: "PUT", body },
          "Delete it": can("kv_delete") && { ...request, method: "DELETE" },
        }}
      />
      {can("kv_delete") && (
        <DialogButton
          variant="ghost"
          icon={Trash2}
          label="Delete key"
          dialog={<DeleteKeyDialog entry={entry} onDeleted={onDeleted} />}
        />
      )}
    </>
  );
}
