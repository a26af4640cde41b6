import type { ApiRequest } from "@/components/api/request";
import type { OpenApiDocument, Operation } from "@/lib/core/openapi";

export interface Endpoint extends Operation {
  method: NonNullable<ApiRequest["method"]> | "OPTIONS";
  path: string;
}

export function endpointsOf({ paths }: OpenApiDocument): Endpoint[] {
  return Object.entries(paths)
    .flatMap(([path, methods]) =>
      Object.entries(methods).map(([method, operation]) => ({
        ...operation,
        path,
        method: method.toUpperCase() as Endpoint["method"],
      })),
    )
    .sort(
      (a, b) => a.tags[0].localeCompare(b.tags[0]) || a.operationId.localeCompare(b.operationId),
    );
}

/** Every word must occur, in any order. */
export function matches(endpoint: Endpoint, search: string): boolean {
  const { method, path, operationId, summary, description } = endpoint;
  const text = [method, path, operationId, summary, description].join(" ").toLowerCase();
  return search
    .toLowerCase()
    .split(/\s+/)
    .every((word) => text.includes(word));
}
