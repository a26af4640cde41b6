import { createContext, use } from "react";
import type { Group } from "@/components/api/shapes";

export const OpenGroup = createContext<Group | null>(null);

/** The group whose page is open. */
export function useGroup(): Group {
  const group = use(OpenGroup);
  if (!group) throw new Error("useGroup needs a group's page around it");
  return group;
}
