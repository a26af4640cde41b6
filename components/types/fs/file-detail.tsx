import { FileQuestion } from "lucide-react";
import type { ReactNode } from "react";
import { CodeView } from "@/components/content/code-view";
import { ContentHeader } from "@/components/content/content-header";
import { ContentView } from "@/components/content/content-view";
import { ConflictDialog } from "@/components/editing/conflict-dialog";
import { SaveControls } from "@/components/editing/save-controls";
import { GoneHeader } from "@/components/item/item-header";
import { Missing } from "@/components/item/placeholders";
import { usePrimitive } from "@/components/primitive/context";
import { Menu } from "@/components/ui/menu";
import { useShortcut } from "@/components/ui/shortcut";
import { Empty, Loaded } from "@/components/ui/states";
import { usePathActions } from "./path-actions";
import { useFileCalls } from "./requests";
import { type OpenFile, useFileEditor } from "./use-file-editor";

const GONE = {
  content_type: null,
  sha256: null,
  excerpt: { bytes: new Uint8Array(), isWhole: true },
};

export function FileDetail({ path, line }: { path: string; line?: number }): ReactNode {
  const request = useFileCalls().file(path);
  const editor = useFileEditor(path);
  const { content } = editor;
  const canEdit = usePrimitive().can("fs_write") && content !== undefined;
  useShortcut("s", () => canEdit && editor.save());
  return (
    <Loaded query={editor.query}>
      {(file) => {
        if (!file && content === undefined)
          return <Missing noun="file" name={path} fate="was deleted, was moved" />;
        const { excerpt, ...info } = file ?? GONE;
        return (
          <>
            {file ? <Header file={file} /> : <GoneHeader noun="file" name={path} />}
            <ContentView
              path={path}
              request={request}
              info={info}
              excerpt={{ ...excerpt, ...(content !== undefined && { text: content }) }}
              line={line}
              onChange={canEdit ? editor.edit : undefined}
              actions={canEdit && <SaveControls editor={editor} />}
            />
            <ConflictDialog
              noun="file"
              editor={editor}
              stored={({ excerpt: { text } }) =>
                text === undefined ? (
                  <Empty icon={FileQuestion} title="Not text" />
                ) : (
                  <CodeView label="Stored content" path={path} value={text} />
                )
              }
              mine={<CodeView label="Your content" path={path} value={content ?? ""} />}
            />
          </>
        );
      }}
    </Loaded>
  );
}

function Header({ file }: { file: OpenFile }): ReactNode {
  const { can } = usePrimitive();
  const { items, deleteDialog } = usePathActions(file.path, file.version);
  return (
    <ContentHeader
      noun="file"
      path={file.path}
      request={useFileCalls().file(file.path)}
      info={file}
      facts={{ Version: file.version }}
      canWrite={can("fs_write")}
      deleteDialog={deleteDialog}
    >
      <Menu label="Actions for this file" items={items} />
    </ContentHeader>
  );
}
