import { type ApiRequest, send } from "@/components/api/request";
import { type PrimitiveScope, usePrimitive } from "@/components/primitive/context";
import { useSelection } from "@/components/ui/url-state";
import { type Cell, parseCells, type Result, toParam } from "./cells";

export const MAIN = "main";

export interface Statement {
  sql: string;
  params?: Cell[];
}

export interface DatabaseScope extends PrimitiveScope {
  branch: string;
  setBranch: (name: string) => unknown;
  tablesRequest: ApiRequest;
  /** Builds a POST of SQL to the open branch. */
  post: (route: "/query" | "/batch" | "/exec", body: object) => ApiRequest;
  query: (statement: Statement) => ApiRequest;
}

/** The open database, on the branch that the address names. */
export function useDatabase(): DatabaseScope {
  const scope = usePrimitive();
  const [branch, select] = useSelection("branch");
  const post: DatabaseScope["post"] = (route, body) =>
    scope.request(route, { method: "POST", body: { ...body, branch: branch ?? undefined } });
  return {
    ...scope,
    branch: branch ?? MAIN,
    setBranch: (name) => select(name === MAIN ? null : name),
    tablesRequest: scope.request("/tables", { query: { branch } }),
    post,
    query: ({ sql, params }) => post("/query", { sql, params: params?.map(toParam) }),
  };
}

export async function runSql<T = Result>(request: ApiRequest, signal?: AbortSignal): Promise<T> {
  return parseCells<T>(await (await send(request, signal)).text());
}
