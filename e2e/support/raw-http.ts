// For clients that misbehave in ways that node:http does not allow.
import { connect, type Socket } from "node:net";
import type { Client, Headers } from "./client";

/** `call` is a method and a path. */
export function requestText(
  { key }: Client,
  call: string,
  body = "",
  headers: Headers = {},
): string {
  const all = {
    host: "localhost",
    authorization: `Bearer ${key}`,
    ...(body && { "content-length": Buffer.byteLength(body) }),
    ...headers,
  };
  const lines = Object.entries(all).map(([name, value]) => `${name}: ${value}\r\n`);
  return `${call} HTTP/1.1\r\n${lines.join("")}\r\n${body}`;
}

/** Nothing of the answer is read unless the caller does it. */
export function sendRaw({ url }: Client, text: string): Socket {
  const { hostname, port } = new URL(url);
  const socket = connect(Number(port), hostname).on("error", () => {});
  socket.write(text);
  return socket;
}

export const MCP_HEADERS = {
  "content-type": "application/json",
  accept: "application/json, text/event-stream",
};

export function toolCallText(name: string, input: object): string {
  const params = { name, arguments: input };
  return JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params });
}
