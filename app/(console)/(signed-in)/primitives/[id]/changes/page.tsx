export { ChangesTab as default } from "@/components/review/changes-tab";
