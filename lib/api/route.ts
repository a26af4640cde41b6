import type { Access } from "./access";
import type { RouteDefinition } from "./definition";
import { type NextHandler, nextHandler } from "./next-adapter";
import { createServe, type Serve } from "./serve";

/** A Next.js route handler that also carries what the custom server needs to serve it directly. */
export type Route<Definition = RouteDefinition> = NextHandler & {
  definition: Definition;
  serve: Serve;
};

export function route<const Rule extends Access, Params, Query, Body, Answer = void>(
  definition: RouteDefinition<Rule, Params, Query, Body, Answer>,
): Route<RouteDefinition<Rule, Params, Query, Body, Answer>> {
  const serve = createServe(definition as unknown as RouteDefinition);
  return Object.assign(nextHandler(serve), { definition, serve });
}
