"use client";

import { MenuIcon, Search } from "lucide-react";
import { usePathname } from "next/navigation";
import type { ReactNode } from "react";
import { useApi } from "@/components/api/queries";
import { hasStatus } from "@/components/api/request";
import { SignedInKey } from "@/components/api/session";
import { Button } from "@/components/ui/button";
import { DialogButton, Modal, useDialog } from "@/components/ui/dialog";
import { Title } from "@/components/ui/layout";
import { useShortcut } from "@/components/ui/shortcut";
import { Failed, Loading } from "@/components/ui/states";
import type { ApiKeyInfo } from "@/lib/workspace/schemas";
import { Logo } from "./logo";
import { Palette } from "./palette";
import { Sidebar } from "./sidebar";

/** The frame of every signed-in page. A 401 anywhere leads to sign-in; see `Providers`. */
export function Shell({ children }: { children: ReactNode }): ReactNode {
  const { data: me, error, refetch } = useApi<ApiKeyInfo>({ path: "/v1/me" });
  return (
    <>
      {/* For states with no title of their own. The last title to be rendered is the one shown. */}
      <Title>Console</Title>
      {me ? (
        <SignedInKey value={me}>
          <Frame>{children}</Frame>
        </SignedInKey>
      ) : (
        <main className="flex h-dvh">
          {error && !hasStatus(error, 401) ? <Failed error={error} retry={refetch} /> : <Loading />}
        </main>
      )}
    </>
  );
}

function Frame({ children }: { children: ReactNode }): ReactNode {
  const [palette, show] = useDialog();
  function openPalette(): void {
    show(<Palette />);
  }
  useShortcut("k", openPalette);
  const drawer = (
    <Modal
      label="Navigation"
      closeOnBackdrop
      className="m-0 h-dvh max-h-none w-64 rounded-none bg-canvas"
    >
      <Sidebar />
    </Modal>
  );
  return (
    <div className="flex h-dvh max-lg:flex-col">
      <a
        href="#main"
        className="fixed top-2 left-2 z-30 rounded-md border bg-raised px-3 py-1.5 not-focus:-translate-y-20"
      >
        Skip to the page
      </a>
      <aside className="w-58 shrink-0 max-lg:hidden">
        <Sidebar onSearch={openPalette} />
      </aside>
      <header className="flex h-12 shrink-0 items-center gap-1 border-b px-2 lg:hidden">
        <DialogButton
          key={usePathname()}
          variant="ghost"
          icon={MenuIcon}
          label="Menu"
          dialog={drawer}
        />
        <Logo />
        <Button
          variant="ghost"
          icon={Search}
          label="Search"
          onClick={openPalette}
          className="ml-auto"
        />
      </header>
      <main
        id="main"
        tabIndex={-1}
        className="flex min-h-0 min-w-0 flex-1 flex-col overflow-auto bg-surface outline-none lg:my-2 lg:mr-2 lg:rounded-xl lg:border"
      >
        {children}
      </main>
      {palette}
    </div>
  );
}
