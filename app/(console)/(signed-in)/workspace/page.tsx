export { WorkspacePage as default } from "@/components/workspace/workspace-page";
