import { parseJson, stringifyJson } from "@/lib/core/json";

/** One API call as data, so that the same value is sent, cached and shown as curl. */
export interface ApiRequest {
  method?: "GET" | "POST" | "PUT" | "PATCH" | "DELETE";
  /** From `/v1`, with users' text passed through `encodeSegment`. */
  path: string;
  /** Empty, false and missing values are left out. */
  query?: Record<string, string | number | boolean | null | undefined>;
  headers?: Record<string, string>;
  /** Sent as JSON. A `RawJson` inside it is sent as it is. */
  body?: unknown;
  /** Fields of the answer that hold users' JSON. They arrive as `RawJson`, with every digit. */
  exact?: string[];
}

export class RequestError extends Error {
  constructor(
    readonly status: number,
    readonly code: string,
    message: string,
  ) {
    super(message);
  }
}

export function hasStatus(error: unknown, status: number): boolean {
  return error instanceof RequestError && error.status === status;
}

/** Turns a 404 into `null`. */
export function orMissing<T>(answer: Promise<T>): Promise<T | null> {
  return answer.catch((error) => {
    if (hasStatus(error, 404)) return null;
    throw error;
  });
}

export function unreachable(): RequestError {
  return new RequestError(0, "unreachable", "The server did not answer. Check that it is running.");
}

/** A proxy in front of the server may answer with something other than the API's error shape. */
export async function errorOf(response: Response): Promise<RequestError> {
  const body = await response.json().catch(() => null);
  const { code = "unknown", message = `The server answered ${response.status}.` } =
    body?.error ?? {};
  const sentence = message.replace(/^[a-z](?=[a-z]*:? )/, (first: string) => first.toUpperCase());
  return new RequestError(response.status, code, sentence);
}

/** Makes a key, file path or name one segment of a URL, slashes included. */
export function encodeSegment(text: string): string {
  return encodeURIComponent(text).replaceAll("%3A", ":");
}

export function urlOf({ path, query = {} }: ApiRequest): string {
  const pairs = Object.entries(query)
    .filter(([, value]) => value || value === 0)
    .map(([name, value]) => `${name}=${encodeSegment(String(value))}`);
  return pairs.length > 0 ? `${path}?${pairs.join("&")}` : path;
}

/** The browser resolves dot segments, which would aim a call for the key `..` at its primitive. */
export function sendableUrlOf(request: ApiRequest): string {
  if (/\/\.\.?(\/|$)/.test(request.path)) {
    throw new RequestError(400, "invalid_request", 'A name cannot be "." or "..".');
  }
  return urlOf(request);
}

/** Sends a call with the session's cookie. Anything but success throws a `RequestError`. */
export async function send(request: ApiRequest, signal?: AbortSignal): Promise<Response> {
  const { method, headers, body } = request;
  const response = await fetch(sendableUrlOf(request), {
    method,
    headers,
    body: body === undefined ? undefined : stringifyJson(body),
    cache: "no-store",
    signal,
  }).catch((error) => {
    throw signal?.aborted ? error : unreachable();
  });
  if (!response.ok) throw await errorOf(response);
  return response;
}

/** Sends a call and reads its JSON answer, which is `null` when there is no content. */
export async function api<T = unknown>(request: ApiRequest, signal?: AbortSignal): Promise<T> {
  const text = (await (await send(request, signal)).text()) || "null";
  return (request.exact ? parseJson(text, new Set(request.exact)) : JSON.parse(text)) as T;
}
