import { ChevronsUpDown, LogOut, Monitor, Moon, Sun } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useAction } from "@/components/api/queries";
import { api } from "@/components/api/request";
import { useSession } from "@/components/api/session";
import { discardDrafts, hasDrafts } from "@/components/editing/drafts";
import { useDialog } from "@/components/ui/dialog";
import { ConfirmDialog } from "@/components/ui/form-dialog";
import { Menu } from "@/components/ui/menu";
import { DAY_MS, SECOND_MS } from "@/lib/core/limits";

const THEMES = [
  { name: "system", label: "System theme", icon: Monitor },
  { name: "light", label: "Light theme", icon: Sun },
  { name: "dark", label: "Dark theme", icon: Moon },
];

/** A cookie, so that the server draws the next page in this theme and nothing flashes. */
function applyTheme(name: string): void {
  document.documentElement.dataset.theme = name;
  // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API needs HTTPS
  document.cookie = `primitives_theme=${name}; path=/; max-age=${(365 * DAY_MS) / SECOND_MS}; samesite=lax`;
}

/** Ends with a full page load, which leaves nothing of this key's data in memory. */
async function signOut(): Promise<void> {
  await api({ method: "DELETE", path: "/v1/session" });
  discardDrafts();
  location.assign("/sign-in");
  // Finishing would refresh the screen, and race that load with a redirect of its own.
  await new Promise(() => {});
}

export function AccountMenu(): ReactNode {
  const { me } = useSession();
  const [theme, setTheme] = useState(document.documentElement.dataset.theme ?? "system");
  const [dialog, show] = useDialog();
  const leave = useAction(signOut);
  const confirmLeave = (
    <ConfirmDialog
      title="Sign out with unsaved edits?"
      description="The edits that you have not saved will be lost."
      submit="Sign out"
      action={signOut}
    />
  );
  return (
    <>
      <Menu
        label="Account"
        items={[
          ...THEMES.map(({ name, label, icon }) => ({
            label,
            icon,
            checked: name === theme,
            onSelect: () => {
              applyTheme(name);
              setTheme(name);
            },
          })),
          {
            label: "Sign out",
            icon: LogOut,
            onSelect: () => (hasDrafts() ? show(confirmLeave) : leave.mutate()),
          },
        ]}
        trigger={
          <button
            type="button"
            className="flex items-center gap-2 rounded-md px-2 py-1.5 text-left hover:bg-hover"
          >
            <span className="sr-only">Signed in as</span>
            <span className="grid flex-1">
              <span className="truncate font-medium">{me.name}</span>
              <span className="truncate text-muted text-xs">
                {me.group === null ? "Account key" : `Scoped to ${me.group}`}
              </span>
            </span>
            <ChevronsUpDown className="text-muted" />
          </button>
        }
      />
      {dialog}
    </>
  );
}
