import type { ReactNode } from "react";
import type { CurlRequest } from "@/components/api/curl";
import { ItemHeader } from "@/components/item/item-header";
import { Badge } from "@/components/ui/badge";
import { CurlSnippets } from "@/components/ui/curl";
import { Facts } from "@/components/ui/facts";
import { Card, PageBody } from "@/components/ui/layout";
import type { Answer, Content, OpenApiDocument } from "@/lib/core/openapi";
import type { Endpoint } from "./endpoints";
import { FieldList, Prose, Shape } from "./field-list";
import { MethodBadge } from "./method-badge";
import { nameIn, objectsOf, type Schemas, sampleOf } from "./shapes";

const PLACES = { path: "Path", query: "Query", header: "Headers" };

function exampleOf(endpoint: Endpoint, schemas: Schemas): CurlRequest | false {
  const { method, path, parameters, requestBody, responses } = endpoint;
  if (method === "OPTIONS") return false;
  const json = requestBody?.content["application/json"]?.schema;
  const query = parameters.filter((parameter) => parameter.in === "query" && parameter.required);
  const answer = Object.values((responses[200] as Answer | undefined)?.content ?? {})[0];
  return {
    method,
    path: path.replace(/\{(\w+)\}/g, (_, name) => name.toUpperCase()),
    query: Object.fromEntries(
      query.map(({ name, schema }) => [name, String(sampleOf(name, schema, schemas))]),
    ),
    body: json && sampleOf("body", json, schemas),
    uploadFile: requestBody && !json ? "FILE" : undefined,
    outputFile: answer?.schema?.format === "binary" ? "FILE" : undefined,
  };
}

interface ContentProps {
  title: string;
  description?: string;
  content?: Content;
  schemas: Schemas;
  isAnswer?: boolean;
}

function ContentCard({ title, description, content = {}, ...props }: ContentProps): ReactNode {
  const [mediaType, media] = Object.entries(content)[0] ?? [];
  const schema = media?.["x-event"] ?? media?.schema ?? {};
  return (
    <Card
      title={title}
      description={description}
      actions={mediaType && <Badge>{mediaType}</Badge>}
      className="p-0"
    >
      {objectsOf(schema, props.schemas).length > 0 && <Shape schema={schema} {...props} />}
    </Card>
  );
}

interface Props {
  endpoint: Endpoint;
  components: OpenApiDocument["components"];
}

export function EndpointDetail({ endpoint, components }: Props): ReactNode {
  const { method, path, operationId, summary, description, parameters, requestBody } = endpoint;
  const { schemas } = components;
  const answers = Object.entries(endpoint.responses);
  return (
    <>
      <ItemHeader noun="route" name={path}>
        <MethodBadge method={method} />
        <Facts items={{ Operation: <code>{operationId}</code> }} />
      </ItemHeader>
      <PageBody className="gap-4 md:p-4">
        <div>
          <p className="font-semibold text-base">{summary}</p>
          <p className="text-muted">
            <Prose text={description} />
          </p>
        </div>
        <CurlSnippets calls={{ Example: exampleOf(endpoint, schemas) }} />
        {Object.entries(PLACES).map(([place, title]) => {
          const fields = parameters
            .filter((parameter) => parameter.in === place)
            .map(({ description, schema, ...field }) => ({
              ...field,
              schema: { ...schema, description },
            }));
          return (
            fields.length > 0 && (
              <Card key={place} title={title} className="p-0">
                <FieldList fields={fields} schemas={schemas} />
              </Card>
            )
          );
        })}
        {requestBody && (
          <ContentCard title="Body" content={requestBody.content} schemas={schemas} />
        )}
        {answers.map(
          ([status, answer]) =>
            !("$ref" in answer) && (
              <ContentCard
                key={status}
                title={`Answer ${status}`}
                {...answer}
                schemas={schemas}
                isAnswer
              />
            ),
        )}
        <Card
          title="Errors"
          description={<Prose text='Each is `{ "error": { "code", "message" } }`.' />}
        >
          <dl className="grid grid-cols-[auto_1fr] gap-x-4 gap-y-1">
            {answers.map(
              ([status, answer]) =>
                "$ref" in answer && (
                  <div key={status} className="contents">
                    <dt className="font-mono">{status === "default" ? "…" : status}</dt>
                    <dd className="text-muted">
                      <Prose text={components.responses[nameIn(answer.$ref)]?.description ?? ""} />
                    </dd>
                  </div>
                ),
            )}
          </dl>
        </Card>
      </PageBody>
    </>
  );
}
