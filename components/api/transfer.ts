import { type Progress, withProgress } from "@/components/ui/toast";
import { type ApiRequest, errorOf, sendableUrlOf, unreachable, withinRateLimit } from "./request";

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
      if (xhr.status < 300) return resolve(xhr.response);
      const headers = { "Retry-After": xhr.getResponseHeader("Retry-After") ?? "" };
      reject(await errorOf(new Response(xhr.response, { status: xhr.status, headers })));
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
  const answer = await withinRateLimit(() => transfer(request, content, progress));
  return JSON.parse(await answer.text());
}

/** For a file that the server must first make: it shows the progress, or why it was refused. */
export async function download(request: ApiRequest, fileName: string): Promise<void> {
  const content = await withProgress(`Downloading ${fileName}`, (progress) =>
    withinRateLimit(() => transfer(request, null, progress)),
  );
  saveFile(content, fileName);
}

/** For an answer of any size: the browser streams it to disk, and shows the progress itself. */
export function streamToDisk(request: ApiRequest, fileName = ""): void {
  saveUrl(sendableUrlOf(request), fileName);
}

export function saveFile(content: BlobPart, fileName: string): void {
  // With no type of its own, the file can never be rendered as a page of the console's origin.
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  saveUrl(href, fileName);
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function saveUrl(href: string, fileName: string): void {
  Object.assign(document.createElement("a"), { href, download: fileName }).click();
}
