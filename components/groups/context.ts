import { createContext, use } from "react";
import type { GroupInfo } from "@/lib/workspace/schemas";

export const OpenGroup = createContext<GroupInfo | null>(null);

/** The group whose page is open. */
export function useGroup(): GroupInfo {
  const group = use(OpenGroup);
  if (!group) throw new Error("useGroup needs a group's page around it");
  return group;
}
