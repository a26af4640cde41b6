import { createContext, use } from "react";
import type { ApiRequest } from "@/components/api/request";
import type { GroupInfo } from "@/lib/workspace/schemas";

export const OpenGroup = createContext<GroupInfo | null>(null);

/** The group whose page is open. */
export function useGroup(): GroupInfo {
  const group = use(OpenGroup);
  if (!group) throw new Error("useGroup needs a group's page around it");
  return group;
}

/** A call on a group. `subpath` is what follows its name, such as `/checkpoints`. */
export function groupRequest(
  { name }: GroupInfo,
  subpath: string,
  parts?: Omit<ApiRequest, "path">,
): ApiRequest {
  return { path: `/v1/groups/${name}${subpath}`, ...parts };
}
