import { sql } from "drizzle-orm";
import { insertInto, query } from "@/lib/store/query";
import { type BranchRow, branches } from "@/lib/store/schema/primitives";

type Named = Pick<BranchRow, "primitive" | "name">;

export const insertBranch = insertInto(branches);

export const selectBranch = query<Named, BranchRow>(
  (p) => sql`select * from ${branches} where primitive = ${p.primitive} and name = ${p.name}`,
);

export const selectBranches = query<{ primitive: string }, BranchRow>(
  (p) => sql`select * from ${branches} where primitive = ${p.primitive}`,
);

export const updateBranch = query<Named & Pick<BranchRow, "line" | "size_bytes">>(
  (p) => sql`
    update ${branches} set line = ${p.line}, size_bytes = ${p.size_bytes}
    where primitive = ${p.primitive} and name = ${p.name}`,
);

export const deleteBranchRow = query<Named>(
  (p) => sql`delete from ${branches} where primitive = ${p.primitive} and name = ${p.name}`,
);
