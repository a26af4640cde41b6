import { type Progress, withProgress } from "@/components/ui/toast";
import { type ApiRequest, errorOf, sendableUrlOf, unreachable } from "./request";

/** XMLHttpRequest, because fetch cannot report an upload's progress. */
function transfer(request: ApiRequest, content: Blob | null, progress: Progress): Promise<Blob> {
  return new Promise((resolve, reject) => {
    progress.signal.throwIfAborted();
    const xhr = new XMLHttpRequest();
    xhr.open(request.method ?? (content ? "PUT" : "GET"), sendableUrlOf(request));
    xhr.responseType = "blob";
    for (const header of Object.entries(request.headers ?? {})) xhr.setRequestHeader(...header);
    (content ? xhr.upload : xhr).onprogress = ({ loaded, total }) => progress.report(loaded, total);
    xhr.onload = async () => {
      if (xhr.status < 300) resolve(xhr.response);
      else reject(await errorOf(new Response(xhr.response, { status: xhr.status })));
    };
    xhr.onerror = () => reject(unreachable());
    xhr.onabort = () => reject(progress.signal.reason);
    progress.signal.addEventListener("abort", () => xhr.abort());
    xhr.send(content);
  });
}

/** Sends raw bytes (with PUT, by default). For a progress bar, call it within `withProgress`. */
export async function upload<T>(
  request: ApiRequest,
  content: Blob,
  progress: Progress = { signal: new AbortController().signal, report() {} },
): Promise<T> {
  return JSON.parse(await (await transfer(request, content, progress)).text());
}

/** Fetches an answer with a progress bar, and hands it to the browser as a file. */
export async function download(request: ApiRequest, fileName: string): Promise<void> {
  const label = `Downloading ${fileName}`;
  saveFile(await withProgress(label, (progress) => transfer(request, null, progress)), fileName);
}

export function saveFile(content: BlobPart, fileName: string): void {
  // With no type of its own, the file can never be rendered as a page of the console's origin.
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: fileName }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
