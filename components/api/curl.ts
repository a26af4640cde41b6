import { stringifyJson } from "@/lib/core/json";
import { type ApiRequest, urlOf } from "./request";

export interface CurlRequest extends ApiRequest {
  /** A local file to send as the body. */
  uploadFile?: string;
  /** A local file to save the answer to. */
  outputFile?: string;
}

/** Inside single quotes, a POSIX shell gives no character a meaning. */
export function shellQuote(text: string): string {
  return `'${text.replaceAll("'", "'\\''")}'`;
}

export function curlCommand(origin: string, request: CurlRequest): string {
  const { method = "GET", headers = {}, body, uploadFile, outputFile } = request;
  return [
    `curl ${method === "GET" ? "" : `-X ${method} `}${shellQuote(origin + urlOf(request))}`,
    '-H "Authorization: Bearer $PRIMITIVES_API_KEY"',
    ...Object.entries(headers).map(([name, value]) => `-H ${shellQuote(`${name}: ${value}`)}`),
    body !== undefined && "-H 'Content-Type: application/json'",
    body !== undefined && `-d ${shellQuote(stringifyJson(body))}`,
    uploadFile && `--data-binary ${shellQuote(`@${uploadFile}`)}`,
    outputFile && `-o ${shellQuote(outputFile)}`,
  ]
    .filter(Boolean)
    .join(" \\\n  ");
}
