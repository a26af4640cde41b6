import { parseJson, stringifyJson } from "@/lib/core/json";
import { SECOND_MS } from "@/lib/core/limits";

/** No answer at all, or one that says the server cannot be reached or cannot work just now. */
const AWAY = [0, 502, 503, 504];
const RATE_LIMITED_TRIES = 3;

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
    /** How long the server asked the caller to wait. */
    readonly retryAfterMs = SECOND_MS,
  ) {
    super(message);
  }
}

/** A failure that ends by itself: the server is busy or away, or its database is. */
export function isPassing(error: unknown): error is RequestError {
  return (
    error instanceof RequestError && (error.code === "rate_limited" || AWAY.includes(error.status))
  );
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

/** For a `catch`: gives a failed condition (412) the words that fit what was tried. */
export function explainConflict(message: string): (error: unknown) => never {
  return (error) => {
    throw hasStatus(error, 412) ? new Error(message) : error;
  };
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
  const waitMs = Number(response.headers.get("Retry-After")) * SECOND_MS;
  return new RequestError(response.status, code, sentence, waitMs || undefined);
}

/** A call that was rate-limited has done nothing, so even a change is safe to send again. */
export async function withinRateLimit<T>(attempt: () => Promise<T>): Promise<T> {
  for (let tries = 1; ; tries++) {
    try {
      return await attempt();
    } catch (error) {
      const isLimited = error instanceof RequestError && error.code === "rate_limited";
      if (!isLimited || tries === RATE_LIMITED_TRIES) throw error;
      await new Promise((resolve) => setTimeout(resolve, error.retryAfterMs));
    }
  }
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
export function send(request: ApiRequest, signal?: AbortSignal): Promise<Response> {
  return withinRateLimit(() => sendOnce(request, signal));
}

async function sendOnce(request: ApiRequest, signal?: AbortSignal): Promise<Response> {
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
