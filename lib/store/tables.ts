import { is } from "drizzle-orm";
import { SQLiteTable } from "drizzle-orm/sqlite-core";
import * as history from "./schema/history";
import * as primitives from "./schema/primitives";
import * as timeTravel from "./schema/time-travel";
import * as vault from "./schema/vault";
import * as workspace from "./schema/workspace";

/** Every table of the store. */
export const TABLES: SQLiteTable[] = [workspace, history, primitives, timeTravel, vault]
  .flatMap((schema): unknown[] => Object.values(schema))
  .filter((exported) => is(exported, SQLiteTable));
