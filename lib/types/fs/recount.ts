import { quote } from "@/lib/core/errors";
import { type Counts, checkContent, recountItems, type Subject } from "@/lib/primitives/recount";
import { type FileAttrs, isDirectory, isDirKey } from "./files";

export async function recountFiles(subject: Subject): Promise<Counts> {
  let files = 0;
  const { bytes } = await recountItems<FileAttrs>(subject, async (item) => {
    if (isDirKey(item.key)) return;
    files++;
    await checkContent(subject, item);
    if (await isDirectory(subject.view, item.key)) {
      subject.fault(`${quote(item.key)} is both a file and a directory`);
    }
  });
  return { items: files, bytes };
}
