import routeFiles from "virtual:routes";
import createRouter, { type HTTPMethod } from "find-my-way";
import type { Route } from "@/lib/api/route";
import { ApiError, quote } from "@/lib/core/errors";
import { mcpEndpoint } from "@/lib/mcp/endpoint";

const METHODS = ["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"];

interface Target {
  handlers: Record<string, Route | undefined>;
  /** The name of the folder's `[...rest]` parameter. */
  rest: string | undefined;
}

const router = createRouter({ maxParamLength: Number.MAX_SAFE_INTEGER });
for (const [folder, exported] of Object.entries(routeFiles)) {
  const pattern = folder.replace(/\[\.\.\.\w+\]/, "*").replace(/\[(\w+)\]/g, ":$1");
  const target: Target = {
    handlers: { HEAD: exported.GET, ...exported },
    rest: /\[\.\.\.(\w+)\]/.exec(folder)?.[1],
  };
  // One entry per path, so that a wrong method can be told from a wrong path.
  router.on("GET" satisfies HTTPMethod, pattern, () => {}, target);
}

export const serveMcp = mcpEndpoint(routeFiles);

export interface Match {
  route: Route;
  /** Still percent-encoded. */
  params: Record<string, string | undefined>;
}

export function matchRoute(method: string, path: string): Match {
  // The router decodes parameters, leniently. Escaping first gets them back as they were sent.
  const found = router.find("GET", path.includes("%") ? path.replaceAll("%", "%25") : path);
  if (!found) throw new ApiError("not_found", `there is no route ${quote(path)}`);
  const { handlers, rest } = found.store as Target;
  const route = handlers[method];
  if (!route) {
    const allow = METHODS.filter((name) => handlers[name]).join(", ");
    throw new ApiError("method_not_allowed", `this route takes ${allow}, not ${method}`, {
      headers: { allow },
    });
  }
  if (!rest) return { route, params: found.params };
  const { "*": restOfPath, ...params } = found.params;
  params[rest] = restOfPath;
  return { route, params };
}
