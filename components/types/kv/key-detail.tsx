import { Diff, Download, Upload } from "lucide-react";
import type { ReactNode } from "react";
import { useAction } from "@/components/api/queries";
import { saveFile } from "@/components/api/transfer";
import { ConflictDialog } from "@/components/editing/conflict-dialog";
import { SaveControls } from "@/components/editing/save-controls";
import { GoneHeader, ItemHeader } from "@/components/item/item-header";
import { Missing } from "@/components/item/placeholders";
import { usePrimitive } from "@/components/primitive/context";
import { Button } from "@/components/ui/button";
import { DialogButton } from "@/components/ui/dialog";
import { Facts } from "@/components/ui/facts";
import { FileButton } from "@/components/ui/file-button";
import { useShortcut } from "@/components/ui/shortcut";
import { Loaded } from "@/components/ui/states";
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
  const create = (
    <DialogButton dialog={<NewKeyDialog prefix={name} onCreated={() => {}} />}>
      Create it
    </DialogButton>
  );
  return (
    <Loaded query={editor.query}>
      {(entry) =>
        content === undefined ? (
          <Missing
            noun="key"
            name={name}
            fate="was deleted, has expired"
            action={canEdit && create}
          />
        ) : (
          <>
            {entry ? (
              <Header entry={entry} content={content} editor={editor} onDeleted={onDeleted} />
            ) : (
              <GoneHeader
                noun="key"
                name={name}
                actions={<DownloadButton name={name} content={content} />}
              />
            )}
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

function DownloadButton({ name, content }: { name: string; content: Content }): ReactNode {
  const fileName = typeof content === "string" && !name.endsWith(".json") ? `${name}.json` : name;
  return (
    <Button
      variant="ghost"
      icon={Download}
      label="Download the value"
      onClick={() => saveFile(content, fileName)}
    />
  );
}

interface HeaderProps {
  entry: KvEntry;
  content: Content;
  editor: KeyEditor;
  onDeleted: () => void;
}

function Header({ entry, content, editor, onDeleted }: HeaderProps): ReactNode {
  const { can } = usePrimitive();
  const { key, version, encoding, updated_at, created_at } = entry;
  const request = useKeyRequest()(key);
  const upload = useAction(async (file: File) => editor.edit(await readValueFile(file)));
  const body = { value: "new value", if_version: version, keep_ttl: true };
  return (
    <ItemHeader
      noun="key"
      name={key}
      actions={
        <>
          {can("kv_set") && isCounter(entry) && !editor.isDirty && (
            <DialogButton variant="ghost" icon={Diff} dialog={<IncrementDialog name={key} />}>
              Increment
            </DialogButton>
          )}
          {can("kv_set") && encoding === "bytes" && (
            <FileButton
              variant="ghost"
              icon={Upload}
              label="Replace with a file"
              onFiles={([file]) => upload.mutate(file)}
            />
          )}
          <DownloadButton name={key} content={content} />
        </>
      }
      calls={{
        "Get this key": request,
        "Replace it, unless it has changed": can("kv_set") && { ...request, method: "PUT", body },
        "Delete it": can("kv_delete") && { ...request, method: "DELETE" },
      }}
      deleteDialog={can("kv_delete") && <DeleteKeyDialog entry={entry} onDeleted={onDeleted} />}
    >
      <Facts
        items={{
          Version: version,
          Updated: <Ago at={updated_at} />,
          Created: <Ago at={created_at} />,
          Expires: <Expiry entry={entry} />,
        }}
      />
    </ItemHeader>
  );
}
