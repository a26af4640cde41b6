import { Validator } from "@seriousme/openapi-schema-validator";
import { Ajv2020 } from "ajv/dist/2020";
import { expect, test } from "vitest";
import { ok } from "@/e2e/support/client";
import { useServer } from "@/e2e/support/vitest";

// e2e/client/tour.test.ts checks the answers of every operation against the document.
const { api } = await useServer();
const document = await ok(api.as().get("/v1/openapi.json"));
const operations = Object.values<any>(document.paths).flatMap((methods) =>
  Object.values<any>(methods),
);
const named = (id: string) => operations.find(({ operationId }) => operationId === id);
const parameters = (id: string) =>
  Object.fromEntries(named(id).parameters.map((one: any) => [one.name, one]));
const body = (id: string) => named(id).requestBody.content["application/json"].schema;

test("an outside validator accepts the document as OpenAPI 3.1", async () => {
  const validator = new Validator();
  expect(await validator.validate(structuredClone(document))).toEqual({ valid: true });
  expect(validator.version).toBe("3.1");
});

test("every schema in it is valid JSON Schema", () => {
  const ajv = new Ajv2020();
  const schemas = Object.values<any>(document.components.schemas);
  JSON.stringify(document.paths, (key, value) =>
    key === "schema" ? void schemas.push(value) : value,
  );
  expect(schemas.length).toBeGreaterThan(operations.length);
  expect(schemas.filter((schema) => !ajv.validateSchema(schema))).toEqual([]);
});

test("inputs are described as a caller writes them", () => {
  const { limit, reverse } = parameters("kv.list");
  expect([limit.schema, reverse.schema]).toEqual([{ type: "integer" }, { type: "boolean" }]);
  expect(body("kv.mset").properties.items).toMatchObject({
    maxItems: 100,
    items: { required: ["key", "value"] },
  });
  expect(named("primitive.fork").requestBody.required).toBe(false);
  expect(named("primitive.restore").requestBody.required).toBe(true);
});

test("reads take a snapshot, and writing POSTs an Idempotency-Key", () => {
  expect(Object.keys(parameters("kv.get"))).toEqual(["id", "key", "snapshot"]);
  expect(Object.keys(parameters("kv.set"))).toEqual(["id", "key"]);
  expect(Object.keys(parameters("kv.incr"))).toEqual(["id", "Idempotency-Key"]);
  expect(Object.keys(parameters("kv.mget"))).toEqual(["id"]);
  expect(Object.keys(body("kv.mget").properties)).toEqual(["keys", "snapshot"]);
});

test("each operation says who may call it", () => {
  expect(named("fs.edit").description).toBe(
    "For primitives of type fs. A scoped key needs `fs_write` and `fs_read`.",
  );
  expect(named("db.query")["x-tools"]).toEqual({
    db: { all: [], any: ["db_query", "db_execute"] },
  });
  expect(named("primitive.diff")["x-tools"].kv).toEqual({ all: ["kv_get", "kv_list"] });
  expect(named("group.create").description).toBe("Needs an account key.");
  expect(named("openapi.get").security).toEqual([]);
});
