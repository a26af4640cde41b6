// Any operation, through each of the ways in which users call it.
import { finished } from "node:stream/promises";
import { connectMcp, toolTexts } from "@/e2e/support/mcp";
import type { TestServer } from "@/e2e/support/server";
import { Primitives } from "@/lib/client";
import { pathOf, queryOf } from "@/lib/client/encode";
import { ENDPOINTS } from "@/lib/client/generated/endpoints";
import { exactIntegers } from "@/lib/client/json";
import type { OperationName } from "@/lib/client/operations";
import { CATALOG } from "@/lib/mcp/catalog";
import { defer } from "./harness";

export interface Input {
  /** The body of an upload. */
  content?: string | Uint8Array;
  [field: string]: unknown;
}

export interface Interface {
  name: string;
  offers(operation: OperationName): boolean;
  /** Resolves once the whole answer has arrived, and fails unless it is a success. */
  call(operation: OperationName, path: Record<string, string>, input: Input): Promise<unknown>;
}

const DOWNLOADS = /^(fs\.(read|export)|storage\.get|primitive\.export|workspace\.backup)$/;
/** Its answer has no end, so the time is that of its headers. */
const WATCH = "primitive.watch";

function rest({ api }: TestServer): Interface {
  return {
    name: "REST",
    offers: () => true,
    async call(operation, params, { content, ...input }) {
      const [method, template, place] = ENDPOINTS[operation];
      const path =
        pathOf(template, params) + (place === "query" ? queryOf(input, exactIntegers) : "");
      const response = await api.open(method, path, place === "body" ? input : content);
      if ((response.statusCode ?? 500) >= 300)
        throw new Error(`${operation} answered ${response.statusCode}.`);
      return operation === WATCH ? response.destroy() : finished(response.resume());
    },
  };
}

function client({ url, accountKey }: TestServer): Interface {
  const connection = new Primitives({ url, key: accountKey });
  return {
    name: "client",
    offers: () => true,
    async call(operation, path, input) {
      const call = [operation, path, input] as unknown as Parameters<Primitives["call"]>;
      if (operation === WATCH) return (await connection.download(...call)).body?.cancel();
      if (DOWNLOADS.test(operation)) return (await connection.download(...call)).arrayBuffer();
      return connection.call(...call);
    },
  };
}

async function mcp({ url, accountKey }: TestServer): Promise<Interface> {
  const connection = await connectMcp(url, accountKey);
  defer(() => connection.close());
  const tools = new Map(
    Object.entries(CATALOG).flatMap(([tool, { operations }]) =>
      operations.map((name) => [name, tool]),
    ),
  );
  return {
    name: "MCP",
    offers: (operation) => tools.has(operation),
    call(operation, { id: primitive, ...path }, input) {
      const isOfGroup = ENDPOINTS[operation][1].startsWith("/v1/groups/");
      const names = isOfGroup ? { ...path, name: undefined, group: path.name } : path;
      return toolTexts(connection, tools.get(operation) as string, {
        operation,
        primitive,
        ...names,
        ...input,
      });
    },
  };
}

export async function interfacesOf(server: TestServer): Promise<[Interface, Interface, Interface]> {
  return [rest(server), client(server), await mcp(server)];
}
