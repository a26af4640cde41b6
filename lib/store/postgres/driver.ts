// A bundler would hoist static imports of these, and so slow every start on SQLite.
export const { default: pg } = await import("pg");
export const { PgDialect } = await import("drizzle-orm/pg-core");
export const { drizzle } = await import("drizzle-orm/node-postgres");
export const { migrate } = await import("drizzle-orm/node-postgres/migrator");
