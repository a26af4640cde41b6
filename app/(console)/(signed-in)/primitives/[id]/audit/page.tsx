export { AuditTab as default } from "@/components/audit/audit-tab";
