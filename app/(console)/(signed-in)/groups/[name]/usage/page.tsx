export { GroupUsageTab as default } from "@/components/groups/usage-tab";
