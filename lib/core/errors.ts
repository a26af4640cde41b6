export const ERROR_STATUS = {
  invalid_request: 400,
  wrong_type: 400,
  sql_error: 400,
  query_timeout: 400,
  unauthorized: 401,
  forbidden: 403,
  group_mismatch: 403,
  not_found: 404,
  method_not_allowed: 405,
  already_exists: 409,
  conflict: 409,
  precondition_failed: 412,
  payload_too_large: 413,
  range_not_satisfiable: 416,
  paused: 423,
  plan_limit: 429,
  quota_exceeded: 429,
  rate_limited: 429,
  internal: 500,
  unavailable: 503,
  storage_full: 507,
} as const;

export type ErrorCode = keyof typeof ERROR_STATUS;

export interface ErrorDetails {
  /** Only `plan_limit` has a second status: 403 for a feature that the plan lacks. */
  status?: number;
  headers?: Record<string, string>;
  /** What a 403 kept the caller from, for the audit log. */
  targets?: readonly string[];
}

/** A failure that the caller is told about. Any other error is a 500 with no detail. */
export class ApiError extends Error {
  override readonly name = "ApiError";
  readonly status: number;
  readonly headers: Record<string, string> | undefined;
  readonly targets: readonly string[] | undefined;

  constructor(
    readonly code: ErrorCode,
    message: string,
    details: ErrorDetails = {},
  ) {
    // A missing key is an everyday answer, and capturing its stack costs more than the read.
    const { stackTraceLimit } = Error;
    Error.stackTraceLimit = 0;
    super(message);
    Error.stackTraceLimit = stackTraceLimit;
    this.status = details.status ?? ERROR_STATUS[code];
    this.headers = details.headers;
    this.targets = details.targets;
  }

  /** Next.js bundles its own copy of this class, so instances are known by name. */
  static override [Symbol.hasInstance](value: unknown): boolean {
    return value instanceof Error && value.name === "ApiError";
  }
}

export function diskFull(): ApiError {
  return new ApiError("storage_full", "the server's disk is full, so nothing was written");
}

export function rateLimited(reason: string): ApiError {
  const headers = { "retry-after": "1" };
  return new ApiError("rate_limited", `${reason}; try again shortly`, { headers });
}

/** The same failure, with its message starting with what it is about. */
export function withSubject(subject: string, error: unknown): unknown {
  if (!(error instanceof ApiError)) return error;
  return new ApiError(error.code, `${subject}: ${error.message}`, error);
}

/** Runs one item of a batch, and starts the message of its failure with `list[index]`. */
export async function atIndex<T>(list: string, index: number, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    throw withSubject(`${list}[${index}]`, error);
  }
}

/** Users' text for a message: quoted, and short whatever was sent. */
export function quote(text: string): string {
  return JSON.stringify(text.length > 200 ? `${text.slice(0, 200)}…` : text);
}

/** Names a field of a request, as in `items[1]: ttl`. */
export function fieldName(path: readonly PropertyKey[]): string {
  return path.reduce<string>((name, part, index) => {
    if (typeof part === "number") return `${name}[${part}]`;
    if (index === 0) return String(part);
    return `${name}${typeof path[index - 1] === "number" ? ": " : "."}${String(part)}`;
  }, "");
}

/** A reason not to start that the operator can put right. It is shown without a stack. */
export class StartupError extends Error {}
