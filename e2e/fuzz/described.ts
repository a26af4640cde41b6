// The API as its OpenAPI document describes it: calls to make, and what their answers must be.
import { Ajv2020 } from "ajv/dist/2020";
import fc from "fast-check";
import { type Client, ok } from "@/e2e/support/client";
import { ERROR_STATUS } from "@/lib/core/errors";
import type { OpenApiDocument, Operation } from "@/lib/core/openapi";
import { PRIMITIVE_TYPES } from "@/lib/core/tools";
import { fitting } from "./from-schema";
import type { World } from "./world";

export type Fields = Record<string, unknown>;

export interface Call {
  path: Fields;
  query: Fields;
  header: Fields;
  body?: Fields | Buffer;
}

export class Endpoint {
  readonly id: string;
  /** The types of primitive that its calls name. */
  readonly types: readonly string[];

  constructor(
    readonly method: string,
    readonly template: string,
    readonly operation: Operation,
    private readonly components: OpenApiDocument["components"],
    private readonly ajv: Ajv2020,
  ) {
    const served = Object.keys(operation["x-tools"]);
    this.id = operation.operationId;
    this.types = served.includes("*") ? PRIMITIVE_TYPES : served;
  }

  /** Calls that fit its schemas. */
  calls(world: World): fc.Arbitrary<Call> {
    return fc.oneof(...this.types.map((type) => this.callsOn(world, type)));
  }

  /** What is wrong with an answer's JSON, if anything. */
  faultOf(status: number | "success", json: any): string | undefined {
    const { responses } = this.operation;
    const code = status === "success" ? (Object.keys(responses)[0] as string) : status;
    if (Number(code) >= 400) return faultOfError(json, Number(code));
    const answer = responses[code];
    if (!answer || "$ref" in answer) return "the status is not documented";
    const schema = answer.content?.["application/json"]?.schema;
    const id = `${this.id}.${code}`;
    if (schema && !this.ajv.getSchema(id)) {
      this.ajv.addSchema({ ...schema, components: this.components }, id);
    }
    return !schema || this.ajv.validate(id, json) ? undefined : this.ajv.errorsText();
  }

  private callsOn(world: World, type: string): fc.Arbitrary<Call> {
    const { parameters, requestBody } = this.operation;
    const inPlace = (place: string): fc.Arbitrary<Fields> => {
      const found = parameters.filter((parameter) => parameter.in === place);
      const schema = {
        properties: Object.fromEntries(found.map(({ name, schema }) => [name, schema])),
        required: found.filter(({ required }) => required).map(({ name }) => name),
      };
      const isOfGroup = place === "path" && this.template.startsWith("/v1/groups/");
      const samples = world.samplesFor(type);
      return fitting(
        schema,
        () => (isOfGroup ? { ...samples, name: samples.group! } : samples),
        type,
      );
    };
    const json = requestBody?.content["application/json"]?.schema;
    const bytes = fc.oneof(
      fc.uint8Array().map((array) => Buffer.from(array)),
      fc.constantFrom(...((world.samplesFor(type).bytes as Buffer[]) ?? [Buffer.alloc(70_000)])),
    );
    return fc.record({
      path: inPlace("path"),
      query: inPlace("query"),
      header: inPlace("header"),
      body: json
        ? fitting(json, world.samplesFor, type)
        : requestBody
          ? bytes
          : fc.constant(undefined),
    });
  }
}

/** A refusal has the one shape, blames the caller, and has the status of its code. */
export function faultOfError(json: any, status?: number): string | undefined {
  const { code, message, ...rest } = json?.error ?? {};
  const usual: number | undefined = ERROR_STATUS[code as keyof typeof ERROR_STATUS];
  const isInShape = Object.keys(json ?? {}).length === 1 && Object.keys(rest).length === 0;
  if (!usual || !isInShape || typeof message !== "string") return "the error is out of shape";
  if (usual >= 500) return "the server failed";
  if (message.length > 2000) return "the message is too long to read";
  if (/Invalid input$|\[object Object\]/.test(message)) return "the message names no cause";
  const fits = (status ?? usual) === usual || (code === "plan_limit" && status === 403);
  return fits ? undefined : "the status is not that of the code";
}

export async function describedEndpoints(api: Client): Promise<Endpoint[]> {
  const { paths, components }: OpenApiDocument = await ok(api.get("/v1/openapi.json"));
  const ajv = new Ajv2020({ strict: false, validateFormats: false, validateSchema: false });
  return Object.entries(paths).flatMap(([template, methods]) =>
    Object.entries(methods).map(
      ([method, operation]) =>
        new Endpoint(method.toUpperCase(), template, operation, components, ajv),
    ),
  );
}
