import { bodyOf, headerValue, invalid, isRepeatable, pathOf, queryOf, utf8 } from "./encode";
import { errorOfAnswer, PrimitivesError, unreachable } from "./errors";
import { ENDPOINTS } from "./generated/endpoints";
import { exactIntegers, type JsonCodec } from "./json";
import { List } from "./list";
import type { AnswerOf, InputOf, ListName, OperationName, PathOf, RawOptions } from "./operations";
import { backOff, isPassing, wasTurnedAway } from "./retry";
import { fetchTransport, nodeTransport, type Received, type Transport } from "./transport";

export interface ClientOptions {
  /** Default: `PRIMITIVES_URL`, or else `http://127.0.0.1:3000`. */
  url?: string;
  /** Default: `PRIMITIVES_API_KEY`. */
  key?: string;
  /** How often a call that is safe to repeat is tried again. Default 4. */
  retries?: number;
  /** Sends every call through this function. Off Node, the global `fetch` is the default. */
  fetch?: typeof fetch;
  /** Replaces how JSON is read and written. */
  json?: JsonCodec;
}

/** The input may be left out if it has no required field. */
export type InputArgument<Name extends OperationName> =
  object extends InputOf<Name>
    ? [input?: InputOf<Name> & RawOptions]
    : [input: InputOf<Name> & RawOptions];

/** The server takes a call for one statement, and none that starts like this can write. */
function isSelect(name: OperationName, { sql }: { sql?: unknown }): boolean {
  return name === "db.query" && typeof sql === "string" && /^\s*select\b/i.test(sql);
}

function parseUrl(text: string): URL {
  if (/^https?:\/\//i.test(text) && URL.canParse(text)) return new URL(text);
  throw invalid("url", "must be like http://127.0.0.1:3000");
}

/** Any operation of the API, by its name in the OpenAPI document. */
export class Connection {
  /** Without a final slash. */
  readonly url: string;
  // Private at run time too, so that logging a client never prints its key.
  readonly #authorization: Record<string, string>;
  readonly #basePath: string;
  readonly #retries: number;
  readonly #json: JsonCodec;
  readonly #transport: Transport;

  constructor(options: ClientOptions = {}) {
    const { env = {} as NodeJS.ProcessEnv, getBuiltinModule } = globalThis.process ?? {};
    const url = parseUrl((options.url ?? (env.PRIMITIVES_URL || "http://127.0.0.1:3000")).trim());
    const key = (options.key ?? env.PRIMITIVES_API_KEY)?.trim();
    this.#basePath = url.pathname.replace(/(?:\/v1)?\/*$/, "");
    this.url = url.origin + this.#basePath;
    this.#authorization = key ? { authorization: headerValue("key", `Bearer ${key}`) } : {};
    this.#retries = options.retries ?? 4;
    this.#json = options.json ?? exactIntegers;
    this.#transport =
      options.fetch || !getBuiltinModule
        ? fetchTransport(url, options.fetch ?? fetch)
        : nodeTransport(url);
  }

  /** An operation that answers with JSON, or with nothing. */
  call<Name extends OperationName>(
    name: Name,
    path: PathOf<Name>,
    ...[input]: InputArgument<Name>
  ): Promise<AnswerOf<Name>> {
    return this.#exchange(name, path, input, async (answer) => {
      const text = await answer.text();
      if (answer.status === 204) return undefined;
      if (!answer.headers["content-type"]?.includes("json")) throw errorOfAnswer(answer.status, "");
      return this.#json.parse(text);
    }) as Promise<AnswerOf<Name>>;
  }

  /** An operation that answers with a page. */
  list<Name extends ListName>(
    name: Name,
    path: PathOf<Name>,
    ...[input]: InputArgument<Name>
  ): List<AnswerOf<Name>> {
    return new List((cursor) =>
      this.call(name, path, ...([{ ...input, ...(cursor && { cursor }) }] as InputArgument<Name>)),
    );
  }

  /** An operation that answers with bytes. It resolves once they begin; read or cancel the body. */
  download<Name extends OperationName>(
    name: Name,
    path: PathOf<Name>,
    ...[input]: InputArgument<Name>
  ): Promise<Response> {
    return this.#exchange(name, path, input, async (answer) => {
      const isEmpty = answer.status === 204 || answer.status === 304;
      if (isEmpty) await answer.text();
      return new Response(isEmpty ? null : answer.stream(), answer);
    });
  }

  async #exchange<T>(
    name: OperationName,
    params: Record<string, unknown>,
    { signal, idempotencyKey, headers: extra, content, ...input }: RawOptions = {},
    read: (answer: Received) => Promise<T>,
  ): Promise<T> {
    const [method, template, place, repeat] = ENDPOINTS[name];
    const path =
      this.#basePath +
      pathOf(template, params) +
      (place === "query" ? queryOf(input, this.#json) : "");
    const json = place === "body" ? utf8.encode(this.#json.stringify(input)) : undefined;
    const retries = isRepeatable(content) ? this.#retries : 0;
    const onlyReads = repeat === "safe" || isSelect(name, input);

    const headers = { ...this.#authorization };
    if (json) headers["content-type"] = "application/json";
    if (content instanceof Blob && content.type) headers["content-type"] = content.type;
    for (const [header, value] of Object.entries(extra ?? {})) {
      if (value !== undefined) headers[header.toLowerCase()] = headerValue(header, value);
    }
    if (idempotencyKey !== undefined) {
      if (repeat === "unsafe") throw invalid("idempotencyKey", `does not apply to ${name}`);
      headers["idempotency-key"] = headerValue("idempotencyKey", idempotencyKey);
    } else if (repeat === "keyed" && !onlyReads && retries > 0) {
      // The server stores the answer to a call with a key, so one is only sent where it is of use.
      // Keys that ascend land side by side in its index.
      headers["idempotency-key"] = `${Date.now().toString(36)}-${crypto.randomUUID()}`;
    }

    for (let failures = 0; ; failures++) {
      let sourceError: unknown;
      const body =
        content === undefined
          ? json
          : bodyOf(content, (error) => {
              sourceError = error;
            });
      try {
        const answer = await this.#transport({ method, path, headers, body, signal });
        if (answer.status < 300 || answer.status === 304) return await read(answer);
        const refusal = errorOfAnswer(answer.status, await answer.text());
        refusal.retryAfterMs = Number(answer.headers["retry-after"]) * 1000 || undefined;
        throw refusal;
      } catch (cause) {
        signal?.throwIfAborted();
        if (sourceError) throw sourceError;
        const error = cause instanceof PrimitivesError ? cause : unreachable(this.url, cause);
        const mayRepeat = repeat === "unsafe" ? wasTurnedAway(error) : isPassing(error);
        if (!mayRepeat || failures >= retries) throw error;
        await backOff(failures, signal, error);
      }
    }
  }
}
