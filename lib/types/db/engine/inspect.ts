import { statSync } from "node:fs";
import { ApiError } from "@/lib/core/errors";
import { MAX_DB_BYTES } from "@/lib/core/limits";
import { shapeOf } from "./changes";
import { Connection, translating } from "./connection";
import type { Change } from "./protocol";

/** Checks an uploaded file from end to end, and leaves it in the form that cache files have. */
export function inspectUpload(file: string): Change {
  const { size } = statSync(file);
  if (size > MAX_DB_BYTES) {
    throw new ApiError("payload_too_large", `a database is at most ${MAX_DB_BYTES} bytes`);
  }
  let connection: Connection | undefined;
  try {
    return translating(() => {
      connection = new Connection(file);
      const [verdict] = connection.row<[string]>("PRAGMA integrity_check(1)");
      if (verdict !== "ok") throw new ApiError("sql_error", verdict);
      const shape = shapeOf(connection);
      // SQLite reads the missing end of a last page as zeros, and may see nothing wrong.
      if (size < shape.pageCount * shape.pageSize) {
        throw new ApiError("sql_error", "it is cut short");
      }
      return { shape, pages: Array.from({ length: shape.pageCount }, (_, index) => index + 1) };
    });
  } catch (error) {
    if (!(error instanceof ApiError) || error.code !== "sql_error") throw error;
    throw new ApiError("invalid_request", `the body is not a sound SQLite file: ${error.message}`);
  } finally {
    connection?.db.close();
  }
}
