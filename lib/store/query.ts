import { getTableColumns, is, type Placeholder, SQL, sql, Table } from "drizzle-orm";
import { looseBlobs, records } from "./schema/history";
import { rememberedAnswers } from "./schema/time-travel";
import { audit } from "./schema/workspace";
import type { Reader } from "./store";

/** SQL that is written once for every engine, and prepared once per connection. */
export interface Query<Params, Row> {
  readonly sql: SQL;
  /** Whether it reaches a table that cells stand in for, so that they must be saved first. */
  readonly touchesCells: boolean;
  /** Builds a row from its columns, which is faster than having the driver name them. */
  readonly decode?: (columns: never) => Row;
  /** Never set; it carries the type. */
  readonly params?: (params: Params) => void;
}

/** It finds a row through an index, given only text and integers, so many can be asked as one. */
export interface PointQuery<Params, Row> extends Query<Params, Row> {
  readonly isPoint: true;
}

export type Placeholders<Params> = { [Name in keyof Params]-?: Placeholder };

const placeholders = new Proxy({}, { get: (_, name: string) => sql.placeholder(name) });

const TABLES_WITHOUT_CELLS = new Set<Table>([records, looseBlobs, audit, rememberedAnswers]);

function touchesCells(chunk: unknown): boolean {
  if (is(chunk, SQL)) return chunk.queryChunks.some(touchesCells);
  return is(chunk, Table) && !TABLES_WITHOUT_CELLS.has(chunk);
}

/** Name tables by their schema objects, as `${groups}`: that is how cells are kept current. */
export function query<Params = void, Row = never>(
  build: (params: Placeholders<Params>) => SQL,
  decode?: (columns: never) => Row,
): Query<Params, Row> {
  const built = build(placeholders as Placeholders<Params>);
  return { sql: built, touchesCells: touchesCells(built), decode };
}

export function pointQuery<Params, Row>(
  ...definition: Parameters<typeof query<Params, Row>>
): PointQuery<Params, Row> {
  return { ...query(...definition), isPoint: true };
}

export function listOf(names: readonly string[]): SQL {
  return sql.join(
    names.map((name) => sql.identifier(name)),
    sql`, `,
  );
}

/** Parameters that are taken from a list by their place in it. */
export function positions(first: number, count: number): SQL {
  return sql`${Array.from({ length: count }, (_, at) => sql.placeholder(String(first + at)))}`;
}

export function columnsBut(table: Table, leftOut: readonly string[]): string[] {
  return Object.keys(getTableColumns(table)).filter((name) => !leftOut.includes(name));
}

/** An insert of every column but those left out, which take their defaults. */
export function insertInto<Target extends Table, LeftOut extends string = never>(
  table: Target,
  ...leftOut: LeftOut[]
): Query<Omit<Target["$inferSelect"], LeftOut>, never> {
  const names = columnsBut(table, leftOut);
  return query(
    () =>
      sql`insert into ${table} ${names.map((name) => sql.identifier(name))} values ${names.map((name) => sql.placeholder(name))}`,
  );
}

/** Adds `and condition` when the named filter is given. */
export type When<Params> = (filter: keyof Params, condition: SQL) => SQL;

/**
 * A query with optional filters, as a function that runs it. Each set of given filters gets a
 * statement of its own, since `? is null or …` would keep the planner off the indexes.
 */
export function filteredQuery<Params extends object, Row>(
  build: (params: Placeholders<Params>, when: When<Params>) => SQL,
): (tx: Reader, params: Params) => Promise<Row[]> {
  const variants = new Map<string, Query<Params, Row>>();
  return (tx, params) => {
    const given = Object.keys(params).filter((name) => params[name as keyof Params] !== undefined);
    const when: When<Params> = (filter, condition) =>
      given.includes(filter as string) ? sql`and ${condition}` : sql``;
    const shape = given.sort().join();
    const variant = variants.get(shape) ?? query<Params, Row>((names) => build(names, when));
    variants.set(shape, variant);
    return tx.all(variant, params);
  };
}

/** A case-sensitive substring test that every engine has, with no wildcards to escape. */
export function contains(text: SQL, part: Placeholder): SQL {
  return sql`replace(${text}, ${part}, '') <> ${text}`;
}
