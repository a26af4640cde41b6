import { type FileWithPath, fromEvent } from "file-selector";
import { FolderUp, Upload as UploadIcon } from "lucide-react";
import { createContext, type DragEvent, type ReactNode, use, useState } from "react";
import { useAction } from "@/components/api/queries";
import { useDialog } from "@/components/ui/dialog";
import { FileButton } from "@/components/ui/file-button";
import { ConfirmDialog } from "@/components/ui/form-dialog";
import { formatCount, plural } from "@/components/ui/format";
import { Names } from "@/components/ui/names";
import { toast, withProgress } from "@/components/ui/toast";
import { type Upload, type UploadTarget, uploadAll } from "./upload-all";

const StartUpload = createContext<((files: File[]) => void) | null>(null);

/** A file that came in a folder keeps its place in it. */
function uploadsOf(files: FileWithPath[], folder: string): Upload[] {
  return files.map((file) => {
    const path = file.relativePath ?? (file.webkitRelativePath || file.name);
    return { path: folder + path.replace(/^\.?\//, ""), file };
  });
}

interface Props {
  target: UploadTarget;
  folder: string;
  isAllowed: boolean;
  children: ReactNode;
}

/** Uploads the files and folders that are dropped on its children. It asks before replacing any. */
export function Uploader({ target, folder, isAllowed, children }: Props): ReactNode {
  const [dialog, showDialog] = useDialog();
  const [hovered, setHovered] = useState<string>();

  const run = useAction(async ({ uploads, replace }: { uploads: Upload[]; replace: boolean }) => {
    const all = plural(uploads.length, "file");
    const { sent, taken, failures } = await withProgress(`Uploading ${all}`, (progress) =>
      uploadAll(target, uploads, replace, progress),
    );
    if (taken.length > 0) {
      const again = async (): Promise<void> => run.mutate({ uploads: taken, replace: true });
      showDialog(<ReplaceDialog uploads={taken} action={again} />);
    }
    const summary = `Uploaded ${sent === uploads.length ? all : `${formatCount(sent)} of ${all}`}`;
    if (failures.length > 0) throw new Error(`${summary}. ${failures.slice(0, 3).join(". ")}`);
    toast(summary);
  });

  function start(files: File[], into = folder): void {
    run.mutate({ uploads: uploadsOf(files, into), replace: false });
  }

  /** Keeps a drag of files from the editor and the browser, and gives the folder it is over. */
  function claim(event: DragEvent): string | undefined {
    if (!isAllowed || !event.dataTransfer.types.includes("Files")) return undefined;
    const element = event.target as Element;
    if (element.closest("dialog")) return undefined;
    event.preventDefault();
    event.stopPropagation();
    const row = element.closest("[role=option]")?.querySelector("[data-folder]");
    return row?.getAttribute("data-folder") ?? folder;
  }

  function onDrop(event: DragEvent): void {
    const into = claim(event);
    setHovered(undefined);
    if (into === undefined) return;
    fromEvent(event).then((files) => start(files as File[], into), toast.error);
  }

  return (
    <div
      onDragOverCapture={(event) => setHovered(claim(event))}
      onDragLeaveCapture={({ currentTarget, relatedTarget }) =>
        currentTarget.contains(relatedTarget as Node) || setHovered(undefined)
      }
      onDropCapture={onDrop}
      className="relative flex min-h-0 flex-1 flex-col"
    >
      <StartUpload value={isAllowed ? start : null}>{children}</StartUpload>
      {hovered !== undefined && (
        <div className="pointer-events-none absolute inset-1 z-10 grid place-items-center rounded-lg border-2 border-accent border-dashed bg-accent/5">
          <p className="wrap-anywhere mx-4 rounded-lg border bg-raised px-4 py-2 font-medium shadow-float">
            Drop to upload to {hovered ? <code>{hovered}</code> : "the top folder"}
          </p>
        </div>
      )}
      {dialog}
    </div>
  );
}

function ReplaceDialog(props: { uploads: Upload[]; action: () => Promise<void> }): ReactNode {
  return (
    <ConfirmDialog
      title={`Replace ${plural(props.uploads.length, "file")}?`}
      description="These names are taken. What they hold now will be lost, unless a snapshot has it."
      submit="Replace"
      action={props.action}
    >
      <Names names={props.uploads.map(({ path }) => path)} />
    </ConfirmDialog>
  );
}

/** The way to upload without dragging. It belongs inside an `Uploader`. */
export function UploadButtons(): ReactNode {
  const start = use(StartUpload);
  if (!start) return null;
  return (
    <>
      <FileButton folder icon={FolderUp} label="Upload a folder" onFiles={start} />
      <FileButton multiple variant="primary" icon={UploadIcon} onFiles={start}>
        Upload
      </FileButton>
    </>
  );
}
