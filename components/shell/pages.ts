import {
  BookOpen,
  Boxes,
  KeyRound,
  LayoutDashboard,
  type LucideIcon,
  ScrollText,
  Settings,
  Shapes,
} from "lucide-react";
import type { ApiKeyInfo } from "@/lib/workspace/schemas";

export interface PageLink {
  name: string;
  href: string;
  icon: LucideIcon;
}

const REFERENCE: PageLink = { name: "API reference", href: "/reference", icon: BookOpen };

const ACCOUNT_PAGES: PageLink[] = [
  { name: "Overview", href: "/", icon: LayoutDashboard },
  { name: "Primitives", href: "/primitives", icon: Shapes },
  { name: "Groups", href: "/groups", icon: Boxes },
  { name: "API keys", href: "/api-keys", icon: KeyRound },
  { name: "Audit log", href: "/audit", icon: ScrollText },
  { name: "Workspace", href: "/workspace", icon: Settings },
  REFERENCE,
];

/** The top-level pages that a key may open. */
export function pagesFor({ group }: ApiKeyInfo): PageLink[] {
  return group === null
    ? ACCOUNT_PAGES
    : [{ name: "Primitives", href: `/groups/${group}`, icon: Shapes }, REFERENCE];
}
