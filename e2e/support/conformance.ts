import { Ajv2020 } from "ajv/dist/2020";
import { expect } from "vitest";

const pointer = (...parts: string[]) =>
  parts.map((part) => encodeURIComponent(part.replaceAll("/", "~1"))).join("/");

/** A `fetch` that fails unless each exchange is as the server's OpenAPI document says. */
export async function conformingFetch(serverUrl: string) {
  const document = await (await fetch(`${serverUrl}/v1/openapi.json`)).json();
  const ajv = new Ajv2020({ strict: false, validateFormats: false }).addSchema(document, "api");
  const operations = Object.entries<any>(document.paths).flatMap(([path, methods]) =>
    Object.entries<any>(methods).map(([method, operation]) => ({
      ...operation,
      method: method.toUpperCase(),
      form: new RegExp(`^${path.replace(/\{\w+\}/g, "[^/]+")}$`),
      at: `#/${pointer("paths", path, method)}`,
    })),
  );
  /** The operations that have not yet been seen to succeed. */
  const unseen = new Set(operations.map(({ operationId }) => operationId));
  const faults: string[] = [];

  function check(owner: string, value: unknown) {
    const validate = ajv.getSchema(
      `api${owner}/${pointer("content", "application/json", "schema")}`,
    )!;
    expect(validate(value), JSON.stringify(validate.errors)).toBe(true);
  }

  async function verify(url: URL, init: RequestInit, response: Response) {
    const { operationId, at, parameters, responses, requestBody } = operations.find(
      ({ method, form }) => method === init.method && form.test(url.pathname),
    );
    const answer = responses[response.status];
    expect(answer, `status ${response.status} is documented`).toBeDefined();
    if (answer.$ref) return check(answer.$ref, await response.clone().json());
    const [mediaType] = Object.keys(answer.content ?? {});
    if (mediaType === "application/json")
      check(`${at}/responses/${response.status}`, await response.clone().json());
    else if (mediaType !== "*/*" && response.status !== 304)
      expect(response.headers.get("content-type") ?? undefined).toBe(mediaType);

    // What the server accepted, the document must allow.
    const sent = Object.keys(init.headers ?? {}).filter(
      (name) => !/^(authorization|content-type|x-meta-)/.test(name),
    );
    const documented = parameters.map(({ name }: any) => name.toLowerCase());
    expect(documented).toEqual(expect.arrayContaining([...url.searchParams.keys(), ...sent]));
    if (requestBody?.content["application/json"])
      check(`${at}/requestBody`, JSON.parse(Buffer.from(init.body as Uint8Array).toString()));
    unseen.delete(operationId);
  }

  const checked = async (url: string, init: RequestInit) => {
    const response = await fetch(url, init);
    // Thrown from here, a fault would look like a network failure, and be retried.
    await verify(new URL(url), init, response).catch((error) =>
      faults.push(`${init.method} ${url}: ${error.message}`),
    );
    return response;
  };
  return { fetch: checked as typeof fetch, unseen, faults };
}
