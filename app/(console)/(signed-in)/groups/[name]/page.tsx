export { GroupPrimitivesTab as default } from "@/components/groups/primitives-tab";
