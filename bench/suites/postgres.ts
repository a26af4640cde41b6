// One server on PostgreSQL, beside pgbench reading and upserting the same rows in a plain table of
// the same cluster. We also speak HTTP, check a scoped key, keep history and write an audit entry.
