// Writes lib/client/generated from the route definitions. With --check, it only compares.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { compile } from "json-schema-to-typescript";
import { importBundled } from "./bundle.mjs";
import { root } from "./project.mjs";

/** @typedef {import("@/lib/core/openapi").Operation & { method: string, path: string }} Endpoint */
/** @typedef {import("@/lib/core/openapi").JsonSchema} JsonSchema */

const BANNER = "// Made from the route definitions by `npm run generate`. Do not edit.\n";

/**
 * @param {Record<string, unknown>} properties
 * @param {string[]} [required]
 * @returns {object}
 */
function objectOf(properties, required = Object.keys(properties)) {
  return { type: "object", properties, required };
}

/**
 * @param {Endpoint} endpoint
 * @param {string} place
 * @returns {object}
 */
function parametersIn({ parameters }, place) {
  const chosen = parameters.filter((parameter) => parameter.in === place);
  return objectOf(
    Object.fromEntries(
      chosen.map(({ name, schema, description }) => [name, { ...schema, description }]),
    ),
    chosen.filter(({ required }) => required).map(({ name }) => name),
  );
}

/**
 * @param {Endpoint} endpoint
 * @returns {JsonSchema | undefined}
 */
function jsonBody({ requestBody }) {
  return requestBody?.content["application/json"]?.schema;
}

/**
 * @param {Endpoint} endpoint
 * @returns {object}
 */
function shapeOf(endpoint) {
  const [success = { description: "" }] = Object.values(endpoint.responses);
  const json = "content" in success ? success.content?.["application/json"] : undefined;
  return {
    description: endpoint.summary,
    ...objectOf({
      path: parametersIn(endpoint, "path"),
      input: jsonBody(endpoint) ?? parametersIn(endpoint, "query"),
      answer: json?.schema ?? { tsType: "undefined" },
    }),
  };
}

/**
 * A `JSON.stringify` replacer that turns the document's schemas into what a caller writes.
 * @param {string} key
 * @param {any} value
 * @returns {unknown}
 */
function forTypeScript(key, value) {
  if (key === "$ref") return value.replace("components/schemas", "$defs");
  if (value?.readOnly || value?.not) return undefined;
  if (value?.format === "int64")
    return { description: value.description, tsType: "number | bigint" };
  if (value?.prefixItems)
    return {
      type: "array",
      items: value.prefixItems,
      minItems: value.prefixItems.length,
      additionalItems: false,
    };
  if (value?.type === "array") return { ...value, minItems: undefined, maxItems: undefined };
  if (value?.type === "object" && Object.keys(value.properties ?? { any: 1 }).length === 0) {
    return { tsType: "Record<string, never>" };
  }
  const isAnything =
    value?.constructor === Object && Object.keys(value).every((name) => name === "description");
  return isAnything && key !== "properties" ? { ...value, tsType: "unknown" } : value;
}

/**
 * @param {Endpoint[]} endpoints
 * @param {Record<string, JsonSchema>} $defs
 * @returns {Promise<string>}
 */
function types(endpoints, $defs) {
  const shapes = Object.fromEntries(endpoints.map((one) => [one.operationId, shapeOf(one)]));
  return compile(
    JSON.parse(JSON.stringify({ ...objectOf(shapes), $defs }, forTypeScript)),
    "Operations",
    {
      bannerComment: "",
      additionalProperties: false,
      unreachableDefinitions: true,
      format: false,
    },
  );
}

/**
 * @param {Endpoint[]} endpoints
 * @returns {string}
 */
function table(endpoints) {
  const rows = endpoints.map((endpoint) => {
    const { operationId, method, path, parameters } = endpoint;
    const isKeyed = parameters.some(({ name }) => name === "Idempotency-Key");
    const repeat = endpoint["x-read-only"] ? "safe" : isKeyed ? "keyed" : "unsafe";
    const row = [method.toUpperCase(), path, jsonBody(endpoint) ? "body" : "query", repeat];
    return `"${operationId}": ${JSON.stringify(row)},`;
  });
  return `\n/** Each one's method, path, where its input goes, and whether it can be repeated. */
    export const ENDPOINTS = {\n${rows.join("\n")}\n} as const;`;
}

/** @type {import("@/lib/core/openapi").OpenApiDocument} */
const { paths, components } = (await importBundled("lib/server/describe-api.ts")).describeApi();
const endpoints = Object.entries(paths)
  .flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({ ...operation, method, path })),
  )
  .sort((left, right) => (left.operationId < right.operationId ? -1 : 1));

const files = {
  "lib/client/generated/types.ts": await types(endpoints, components.schemas),
  "lib/client/generated/endpoints.ts": table(endpoints),
};
for (const [file, source] of Object.entries(files)) {
  const path = join(root, file);
  const text = execFileSync("npx", ["biome", "format", `--stdin-file-path=${file}`], {
    cwd: root,
    input: BANNER + source,
    encoding: "utf8",
  });
  if (existsSync(path) && readFileSync(path, "utf8") === text) continue;
  if (process.argv.includes("--check")) {
    console.error(`${file} is behind the route definitions. Run \`npm run generate\`.`);
    process.exit(1);
  }
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}
