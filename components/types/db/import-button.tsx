import { Upload } from "lucide-react";
import type { ReactNode } from "react";
import { useAction } from "@/components/api/queries";
import { api } from "@/components/api/request";
import { upload } from "@/components/api/transfer";
import { textOf } from "@/components/content/bytes";
import { useDialog } from "@/components/ui/dialog";
import { FileButton } from "@/components/ui/file-button";
import { FormDialog } from "@/components/ui/form-dialog";
import { withProgress } from "@/components/ui/toast";
import { MAIN, useDatabase } from "./requests";

const SQLITE_HEADER = "SQLite format 3\0";

/** Takes a SQLite file, or a script such as a dump or a migration. */
export function ImportButton(): ReactNode {
  const { request, post, branch, setBranch } = useDatabase();
  const [dialog, showDialog] = useDialog();

  async function runScript(file: File): Promise<void> {
    const sql = textOf(new Uint8Array(await file.arrayBuffer()));
    if (sql === undefined) throw new Error(`${file.name} is neither a SQLite file nor UTF-8 text.`);
    await api(post("/exec", { sql, timeout: "5m" }));
  }
  const pick = useAction(async (file: File) => {
    if ((await file.slice(0, SQLITE_HEADER.length).text()) === SQLITE_HEADER) {
      await withProgress(`Importing ${file.name}`, (progress) =>
        upload(request("/import", { method: "POST" }), file, progress),
      );
      setBranch(MAIN);
      return;
    }
    showDialog(
      <FormDialog
        title={`Run ${file.name} on ${branch}?`}
        description="The script is one transaction: if any statement fails, nothing changes."
        submit="Run script"
        done={`Ran ${file.name}`}
        action={() => runScript(file)}
      />,
    );
  });
  return (
    <>
      <FileButton
        icon={Upload}
        title="A SQLite file or a SQL script"
        busy={pick.isPending}
        onFiles={([file]) => pick.mutate(file)}
      >
        <span className="max-sm:sr-only">Import</span>
      </FileButton>
      {dialog}
    </>
  );
}
