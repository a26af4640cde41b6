// drizzle-kit wants each table as an export of its own.
module.exports = require("../lib/store/postgres/schema.ts").tables;
