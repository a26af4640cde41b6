// The part of OpenAPI 3.1 that /v1/openapi.json uses.
import type { z } from "zod";
import type { PrimitiveType, Tool } from "./tools";

export type JsonSchema = z.core.JSONSchema.BaseSchema;

/** By media type. */
export type Content = Record<string, { schema?: JsonSchema; "x-event"?: JsonSchema }>;

export interface Parameter {
  name: string;
  in: "path" | "query" | "header";
  required?: boolean;
  description?: string;
  schema: JsonSchema;
}

export interface Answer {
  description: string;
  content?: Content;
}

/** What a scoped key needs: all of `all`, and one of `any` if that is given. */
export interface NeededTools {
  all: readonly Tool[];
  any?: readonly Tool[];
}

export interface Operation {
  operationId: string;
  summary: string;
  /** Who may call it, in Markdown. */
  description: string;
  tags: [string];
  /** Absent where the document's default holds: any API key. */
  security?: Record<string, never[]>[];
  parameters: Parameter[];
  requestBody?: { required: boolean; content: Content };
  responses: Record<string, Answer | { $ref: string }>;
  "x-caller": "anyone" | "key" | "account";
  /** By each type of primitive that it serves, or under "*" if the type makes no difference. */
  "x-tools": Partial<Record<PrimitiveType | "*", NeededTools>>;
  "x-read-only": boolean;
}

export interface OpenApiDocument {
  openapi: "3.1.0";
  info: { title: string; version: string; description: string };
  servers: { url: string }[];
  security: Record<string, never[]>[];
  tags: { name: string }[];
  /** By path, then by lowercase method. */
  paths: Record<string, Record<string, Operation>>;
  components: {
    schemas: Record<string, JsonSchema>;
    responses: Record<string, Answer>;
    securitySchemes: Record<string, object>;
  };
}
