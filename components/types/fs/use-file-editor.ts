import { upload } from "@/components/api/transfer";
import { type Excerpt, readExcerpt } from "@/components/content/excerpt";
import { type ItemEditor, useEditor } from "@/components/editing/use-editor";
import type { FileInfo } from "@/lib/types/fs/schemas";
import { useFileCalls } from "./requests";

export interface OpenFile extends FileInfo {
  version: number;
  excerpt: Excerpt;
}

function editableText({ excerpt }: OpenFile): string | undefined {
  return excerpt.isWhole ? excerpt.text : undefined;
}

export function useFileEditor(path: string): ItemEditor<OpenFile, string> {
  const { file, put, stat } = useFileCalls();
  const request = file(path);
  return useEditor<OpenFile, string>({
    request,
    // The version is read first, so a write between the two calls is a conflict and never lost.
    async read(signal) {
      const info = await stat(path, signal);
      if (info?.type !== "file") return null;
      return { ...info, excerpt: await readExcerpt(request, info.size, signal) } as OpenFile;
    },
    async write(text, ifVersion) {
      const bytes = new TextEncoder().encode(text);
      const info = await upload<FileInfo>(put(path, ifVersion), new Blob([bytes]));
      return { ...info, excerpt: { bytes, text, isWhole: true } } as OpenFile;
    },
    contentOf: editableText,
    isSameContent: (a, b) => a.sha256 === b.sha256,
  });
}
