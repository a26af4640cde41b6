import { type IncomingHttpHeaders, type IncomingMessage, request } from "node:http";
import { buffer } from "node:stream/consumers";

/** A string or bytes go out as they are; anything else goes as JSON. */
export type Body = string | Uint8Array | object;
export type Headers = Record<string, string>;

export interface Answer {
  /** The method and path, for failure messages. */
  call: string;
  status: number;
  headers: IncomingHttpHeaders;
  bytes: Buffer;
  readonly text: string;
  /** The parsed JSON. Large numbers are rounded here, so check those in `text`. */
  readonly body: any;
}

/** Built on node:http because fetch normalises paths such as `a/../b`. */
export class Client {
  constructor(
    readonly url: string,
    readonly key?: string,
  ) {}

  /** The same server, called with another key or with none. */
  as(key?: string): Client {
    return new Client(this.url, key);
  }

  /** Resolves when the headers arrive, and leaves the body unread. */
  open(method: string, path: string, body?: Body, headers: Headers = {}): Promise<IncomingMessage> {
    const isRaw = body === undefined || typeof body === "string" || body instanceof Uint8Array;
    const payload = isRaw ? body : JSON.stringify(body);
    const defaults = {
      ...(this.key !== undefined && { authorization: `Bearer ${this.key}` }),
      ...(!isRaw && { "content-type": "application/json" }),
      ...(payload !== undefined && { "content-length": Buffer.byteLength(payload) }),
    };
    return new Promise((resolve, reject) => {
      request(this.url, { method, path, headers: { ...defaults, ...headers } }, resolve)
        .on("error", reject)
        .end(payload);
    });
  }

  async send(method: string, path: string, body?: Body, headers?: Headers): Promise<Answer> {
    const response = await this.open(method, path, body, headers);
    const bytes = await buffer(response);
    return {
      call: `${method} ${path.slice(0, 200)}`,
      status: response.statusCode ?? 0,
      headers: response.headers,
      bytes,
      get text() {
        return bytes.toString();
      },
      get body() {
        return bytes.length > 0 ? JSON.parse(bytes.toString()) : undefined;
      },
    };
  }

  get(path: string, headers?: Headers): Promise<Answer> {
    return this.send("GET", path, undefined, headers);
  }

  post(path: string, body?: Body, headers?: Headers): Promise<Answer> {
    return this.send("POST", path, body, headers);
  }

  put(path: string, body?: Body, headers?: Headers): Promise<Answer> {
    return this.send("PUT", path, body, headers);
  }

  patch(path: string, body?: Body, headers?: Headers): Promise<Answer> {
    return this.send("PATCH", path, body, headers);
  }

  delete(path: string, headers?: Headers): Promise<Answer> {
    return this.send("DELETE", path, undefined, headers);
  }
}

/** The JSON of an answer that must be a success: with `status` if given, else any 2xx. */
export async function ok(pending: Answer | Promise<Answer>, status?: number): Promise<any> {
  const answer = await pending;
  if (status === undefined ? answer.status >= 300 : answer.status !== status) {
    throw new Error(`${answer.call} answered ${answer.status}: ${answer.text.slice(0, 500)}`);
  }
  return answer.headers["content-type"]?.includes("json") ? answer.body : undefined;
}

/** Every item of a list, following its cursors. */
export async function listAll(api: Client, path: string): Promise<any[]> {
  const separator = path.includes("?") ? "&" : "?";
  let page = await ok(api.get(path));
  const items = [...page.data];
  while (page.next_cursor !== null) {
    page = await ok(api.get(`${path}${separator}cursor=${encodeURIComponent(page.next_cursor)}`));
    items.push(...page.data);
  }
  return items;
}
