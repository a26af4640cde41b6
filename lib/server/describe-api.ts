import routeFiles from "virtual:routes";
import { buildDocument } from "@/lib/api/openapi/document";
import type { OpenApiDocument } from "@/lib/core/openapi";

export function describeApi(): OpenApiDocument {
  return buildDocument(routeFiles);
}
