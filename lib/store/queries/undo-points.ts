import { sql } from "drizzle-orm";
import { insertInto, query } from "@/lib/store/query";
import { type UndoPointRow, undoPoints } from "@/lib/store/schema/time-travel";

type Of = { primitive: string };

export const insertUndoPoint = insertInto(undoPoints);

export const selectUndoPoint = query<Of, UndoPointRow>(
  (p) => sql`select * from ${undoPoints} where primitive = ${p.primitive}`,
);

export const deleteUndoPoint = query<Of, UndoPointRow>(
  (p) => sql`delete from ${undoPoints} where primitive = ${p.primitive} returning *`,
);
