"use client";

import type { ReactNode } from "react";
import { useApi } from "@/components/api/queries";
import { NothingOpen } from "@/components/item/placeholders";
import { SplitView } from "@/components/item/split-view";
import { ListSearch } from "@/components/list/list-search";
import { ListStatus } from "@/components/list/list-status";
import { VirtualList } from "@/components/list/virtual-list";
import { Select } from "@/components/ui/fields";
import { plural } from "@/components/ui/format";
import { PageHeader } from "@/components/ui/layout";
import { Loaded } from "@/components/ui/states";
import { useFilter, useSelection } from "@/components/ui/url-state";
import type { OpenApiDocument } from "@/lib/core/openapi";
import { EndpointDetail } from "./endpoint-detail";
import { endpointsOf, matches } from "./endpoints";
import { MethodBadge } from "./method-badge";

const DOCUMENT = { path: "/v1/openapi.json" };

function Reference({ document }: { document: OpenApiDocument }): ReactNode {
  const [search, setSearch] = useFilter("search");
  const [topic, setTopic] = useFilter("topic");
  const [selected, select, close] = useSelection("operation");
  const endpoints = endpointsOf(document);
  const items = endpoints.filter(
    (endpoint) => (!topic || endpoint.tags[0] === topic) && matches(endpoint, search),
  );
  const open = endpoints.find(({ operationId }) => operationId === selected);
  const list = (
    <>
      <ListSearch
        label="Search routes"
        value={search}
        onChange={setSearch}
        list={{ items }}
        onEnter={(first) => first && select(first.operationId)}
      >
        <Select
          aria-label="Topic"
          options={[["", "All topics"], ...document.tags.map(({ name }) => name)]}
          value={topic}
          onChange={setTopic}
          className="w-32"
        />
      </ListSearch>
      <VirtualList
        onClearFilters={() => [setSearch(""), setTopic("")]}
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
      <ListStatus
        count={plural(items.length, "route")}
        calls={{ "Get the OpenAPI document": DOCUMENT }}
      />
    </>
  );
  return (
    <SplitView
      list={list}
      detail={
        open && <EndpointDetail key={selected} endpoint={open} components={document.components} />
      }
      placeholder={
        <NothingOpen noun="route" calls={{ "Get the OpenAPI document": DOCUMENT }}>
          {document.info.description}
        </NothingOpen>
      }
      onClose={close}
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
