export { SettingsTab as default } from "@/components/primitive/settings-tab";
