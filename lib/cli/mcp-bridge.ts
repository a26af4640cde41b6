// Each line of stdin goes to the server's /mcp as it is, so that no number is rounded on the way.
import { errorOfAnswer, PrimitivesError, unreachable } from "@/lib/client/errors";
import { nodeTransport, type Transport } from "@/lib/client/transport";
import { explain } from "./failure";
import { write } from "./output";

const PARSE_ERROR = -32700;
const SERVER_ERROR = -32000;
const VERSION_IN_META = "io.modelcontextprotocol/protocolVersion";

type Id = string | number;

/** The little that the bridge reads of a message. */
interface Message {
  jsonrpc?: string;
  id?: Id;
  method?: string;
  params?: { name?: string; requestId?: Id; _meta?: Record<string, string> };
  result?: { protocolVersion?: string };
}

/** Not `readline`, which also ends a line at U+2028, a character that JSON strings may hold. */
async function* linesOf(chunks: AsyncIterable<string>): AsyncGenerator<string> {
  let pending = "";
  for await (const chunk of chunks) {
    const lines = chunk.split("\n");
    lines[0] = pending + lines[0];
    pending = lines.pop() as string;
    yield* lines;
  }
  yield pending;
}

function parse(text: string): Message | undefined {
  try {
    return JSON.parse(text) ?? undefined;
  } catch {
    return undefined;
  }
}

function refuse(id: Id | null, code: number, message: string): Promise<void> {
  return write(`${JSON.stringify({ jsonrpc: "2.0", id, error: { code, message } })}\n`);
}

export class McpBridge {
  private readonly transport: Transport;
  private readonly path: string;
  private readonly underWay = new Map<Id | undefined, AbortController>();
  private agreedVersion: string | undefined;

  constructor(
    private readonly url: string,
    private readonly key: string | undefined,
  ) {
    const endpoint = new URL(`${url}/mcp`);
    this.transport = nodeTransport(endpoint);
    this.path = endpoint.pathname;
  }

  /** Until stdin ends. Calls run side by side, and those under way are still answered. */
  async run(): Promise<void> {
    for await (const line of linesOf(process.stdin.setEncoding("utf8"))) {
      if (line.trim()) void this.relay(line);
    }
  }

  private async relay(line: string): Promise<void> {
    const message = parse(line);
    if (!message) return refuse(null, PARSE_ERROR, "a line must be one JSON-RPC message");
    const { id, method, params } = message;
    // Over HTTP, a call is cancelled by hanging up.
    if (method === "notifications/cancelled") return this.underWay.get(params?.requestId)?.abort();
    const call = new AbortController();
    if (id !== undefined) this.underWay.set(id, call);
    try {
      const answer = await this.post(line, message, call.signal);
      if (method === "initialize") this.agreedVersion = parse(answer)?.result?.protocolVersion;
      if (answer) await write(`${answer}\n`);
    } catch (cause) {
      if (call.signal.aborted) return;
      const reason = explain(
        cause instanceof PrimitivesError ? cause : unreachable(this.url, cause),
      );
      console.error(`error: ${reason}`);
      if (id !== undefined) await refuse(id, SERVER_ERROR, reason);
    } finally {
      this.underWay.delete(id);
    }
  }

  /** The server's JSON-RPC answer, or nothing for a notification. */
  private async post(
    line: string,
    { method, params }: Message,
    signal: AbortSignal,
  ): Promise<string> {
    const wanted = {
      authorization: this.key && `Bearer ${this.key.trim()}`,
      accept: "application/json, text/event-stream",
      "content-type": "application/json",
      "mcp-protocol-version": params?._meta?.[VERSION_IN_META] ?? this.agreedVersion,
      "mcp-method": method && encodeURI(method),
      "mcp-name": params?.name && encodeURI(params.name),
    };
    const headers = Object.fromEntries(
      Object.entries(wanted).filter(([, value]) => value),
    ) as Record<string, string>;
    const answer = await this.transport({
      method: "POST",
      path: this.path,
      headers,
      body: Buffer.from(line),
      signal,
    });
    const text = await answer.text();
    const isJson = answer.headers["content-type"]?.includes("json");
    if (answer.status === 202 || (answer.status === 200 && isJson)) return text;
    const refusal = parse(text);
    if (refusal?.jsonrpc)
      return JSON.stringify({ ...refusal, id: refusal.id ?? parse(line)?.id ?? null });
    throw errorOfAnswer(answer.status, text);
  }
}
