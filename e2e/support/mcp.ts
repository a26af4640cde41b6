import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { CLI } from "./cli";

export interface McpOptions {
  transport?: "http" | "stdio";
  /** The 2025 revisions begin with a handshake; the 2026 one has none. */
  era?: "2025" | "2026";
}

/** The official client, connected. */
export async function connectMcp(
  url: string,
  key: string,
  { transport, era }: McpOptions = {},
): Promise<Client> {
  const mode = era === "2026" ? { pin: "2026-07-28" } : "legacy";
  const client = new Client({ name: "test", version: "1" }, { versionNegotiation: { mode } });
  await client.connect(
    transport === "stdio"
      ? new StdioClientTransport({
          command: process.execPath,
          args: [CLI, "mcp"],
          env: { PRIMITIVES_URL: url, PRIMITIVES_API_KEY: key },
          stderr: "ignore",
        })
      : new StreamableHTTPClientTransport(new URL("/mcp", url), {
          requestInit: { headers: { authorization: `Bearer ${key}` } },
        }),
  );
  return client;
}

async function textsOf(
  client: Client,
  name: string,
  input: object,
  isFailure: boolean,
): Promise<string[]> {
  const { content, isError = false } = await client.callTool({ name, arguments: { ...input } });
  const texts = content.map((block) => (block.type === "text" ? block.text : ""));
  if (isError !== isFailure) throw new Error(`${name} answered ${texts[0]?.slice(0, 500)}`);
  return texts;
}

/** The text blocks of a call that must succeed. */
export function toolTexts(client: Client, name: string, input: object): Promise<string[]> {
  return textsOf(client, name, input, false);
}

export async function toolJson(client: Client, name: string, input: object): Promise<any> {
  return JSON.parse((await toolTexts(client, name, input))[0]!);
}

/** The error of a call that must fail. */
export async function toolError(
  client: Client,
  name: string,
  input: object,
): Promise<{ code: string; message: string }> {
  return JSON.parse((await textsOf(client, name, input, true))[0]!).error;
}

/** The names of the tools that a host would get from this configuration. */
export async function toolsOfConfiguration(json: string): Promise<string[]> {
  const { url, headers, command, args, env } = JSON.parse(json).mcpServers.primitives;
  const client = new Client({ name: "test", version: "1" });
  await client.connect(
    command === "primitives"
      ? new StdioClientTransport({ command: process.execPath, args: [CLI, ...args], env })
      : new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } }),
  );
  const { tools } = await client.listTools().finally(() => client.close());
  return tools.map(({ name }) => name);
}
