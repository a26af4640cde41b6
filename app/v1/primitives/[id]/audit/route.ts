import { route } from "@/lib/api/route";
import { pageOf } from "@/lib/core/pages";
import { listAudit } from "@/lib/workspace/audit";
import { AuditEntry, ListAudit } from "@/lib/workspace/schemas";

export const GET = route({
  summary: "Read a primitive's audit trail",
  action: "audit.list",
  operation: "primitive.audit",
  access: { caller: "account", primitive: "any", feature: "the audit log" },
  query: ListAudit,
  response: pageOf(AuditEntry),
  handle: (ctx, { query }) => listAudit(ctx, query, ctx.primitive.id),
});
