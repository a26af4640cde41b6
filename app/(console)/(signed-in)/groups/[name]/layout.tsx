export { GroupFrame as default } from "@/components/groups/group-frame";
