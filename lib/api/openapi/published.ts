import type { OpenApiDocument } from "@/lib/core/openapi";
import { type App, defineService } from "@/lib/workspace/app";

const published = defineService(
  "openapi",
  () => ({}) as { build(): OpenApiDocument; built?: OpenApiDocument },
);

/** Only the server's bundle knows every route, so it supplies the document to the one that serves it. */
export function publishDocument(app: App, build: () => OpenApiDocument): void {
  published(app).build = build;
}

export function publishedDocument(app: App): OpenApiDocument {
  const service = published(app);
  service.built ??= service.build();
  return service.built;
}
