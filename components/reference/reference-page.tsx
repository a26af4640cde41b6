"use client";

import type { ReactNode } from "react";
import { useApi } from "@/components/api/queries";
import { SearchInput, Select } from "@/components/ui/fields";
import { PageHeader, SplitView, Toolbar } from "@/components/ui/layout";
import { NothingOpen } from "@/components/ui/nothing-open";
import { Loaded, NoMatch } from "@/components/ui/states";
import { useFilter, useSelection } from "@/components/ui/url-state";
import { VirtualList } from "@/components/ui/virtual-list";
import type { OpenApiDocument } from "@/lib/core/openapi";
import { EndpointDetail } from "./endpoint-detail";
import { endpointsOf, matches } from "./endpoints";
import { MethodBadge } from "./method-badge";

const DOCUMENT = { path: "/v1/openapi.json" };

function Reference({ document }: { document: OpenApiDocument }): ReactNode {
  const [search, setSearch] = useFilter("search");
  const [topic, setTopic] = useFilter("topic");
  const [selected, select] = useSelection("operation");
  const endpoints = endpointsOf(document);
  const items = endpoints.filter(
    (endpoint) => (!topic || endpoint.tags[0] === topic) && matches(endpoint, search),
  );
  const open = endpoints.find(({ operationId }) => operationId === selected);
  const list = (
    <>
      <Toolbar className="flex-nowrap">
        <SearchInput label="Search routes" value={search} onChange={setSearch} />
        <Select
          aria-label="Topic"
          value={topic}
          onChange={(event) => setTopic(event.target.value)}
          className="w-32"
        >
          <option value="">All topics</option>
          {document.tags.map(({ name }) => (
            <option key={name}>{name}</option>
          ))}
        </Select>
      </Toolbar>
      {items.length === 0 ? (
        <NoMatch onClear={() => [setSearch(""), setTopic("")]} />
      ) : (
        <VirtualList
          label="Routes"
          list={{ items }}
          keyOf={({ operationId }) => operationId}
          selected={selected}
          onOpen={({ operationId }) => select(operationId)}
          scope={`${topic} ${search}`}
          rowHeight={48}
        >
          {({ method, operationId, summary }) => (
            <>
              <MethodBadge method={method} />
              <span className="grid min-w-0">
                <span className="truncate">{summary}</span>
                <code className="truncate text-muted text-xs">{operationId}</code>
              </span>
            </>
          )}
        </VirtualList>
      )}
    </>
  );
  return (
    <SplitView
      list={list}
      detail={
        open && <EndpointDetail key={selected} endpoint={open} components={document.components} />
      }
      placeholder={
        <NothingOpen title="Choose a route" calls={{ "Get the OpenAPI document": DOCUMENT }}>
          {document.info.description}
        </NothingOpen>
      }
      onClose={() => select(null)}
    />
  );
}

export function ReferencePage(): ReactNode {
  const query = useApi<OpenApiDocument>(DOCUMENT, { staleTime: Number.POSITIVE_INFINITY });
  return (
    <>
      <PageHeader title="API reference" />
      <Loaded query={query}>{(document) => <Reference document={document} />}</Loaded>
    </>
  );
}
