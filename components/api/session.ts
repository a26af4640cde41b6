import { createContext, use } from "react";
import type { Tool } from "@/lib/core/tools";
import type { ApiKeyInfo } from "@/lib/workspace/schemas";

export const SignedInKey = createContext<ApiKeyInfo | null>(null);

export interface Session {
  me: ApiKeyInfo;
  isAccount: boolean;
  /** Whether the signed-in key has every one of these tools. */
  can: (...tools: Tool[]) => boolean;
}

export function useSession(): Session {
  const me = use(SignedInKey);
  if (!me) throw new Error("useSession needs a signed-in page around it");
  return {
    me,
    isAccount: me.group === null,
    can: (...tools) => tools.every((tool) => me.tools?.includes(tool) ?? true),
  };
}
