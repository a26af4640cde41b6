export { GroupSettingsTab as default } from "@/components/groups/settings-tab";
