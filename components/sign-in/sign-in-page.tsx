"use client";

import { useQueryClient } from "@tanstack/react-query";
import { useRouter } from "next/navigation";
import { type ReactNode, useEffect } from "react";
import { useAction } from "@/components/api/queries";
import { api } from "@/components/api/request";
import { Logo } from "@/components/shell/logo";
import { Button } from "@/components/ui/button";
import { Field, Input } from "@/components/ui/fields";
import { valuesOf } from "@/components/ui/form-dialog";
import { Title } from "@/components/ui/layout";
import { Notice } from "@/components/ui/notice";
import { destinationOf } from "./destination";

/** Reads the one-time link's token, and removes it from the address bar and the history. */
function takeToken(): string | null {
  const token = new URLSearchParams(location.hash.slice(1)).get("token");
  if (token) history.replaceState(history.state, "", location.pathname + location.search);
  return token;
}

export function SignInPage(): ReactNode {
  const router = useRouter();
  const client = useQueryClient();
  const {
    mutate: signIn,
    error,
    isPending,
    isSuccess,
  } = useAction(
    async (body: { key?: string; token?: string }) => {
      await api({ method: "POST", path: "/v1/session", body });
      client.removeQueries();
      router.replace(destinationOf(location.href));
    },
    { onError: () => {} },
  );
  useEffect(() => {
    function redeemLink(): void {
      const token = takeToken();
      if (token) signIn({ token });
    }
    redeemLink();
    // Pasting the link into a tab that already shows this page changes only the fragment.
    window.addEventListener("hashchange", redeemLink);
    return () => window.removeEventListener("hashchange", redeemLink);
  }, [signIn]);

  return (
    <main className="mx-auto grid min-h-dvh max-w-sm content-center justify-items-center gap-6 px-4 pb-20">
      <Title>Sign in</Title>
      <Logo />
      <form
        // Before the scripts load, a GET would put the key in the address.
        method="post"
        className="grid w-full gap-4 rounded-xl border bg-surface p-6 shadow-xs"
        onSubmit={(event) => {
          event.preventDefault();
          signIn({ key: valuesOf(event.currentTarget).key?.trim() });
        }}
      >
        <h1 className="font-semibold text-base">Sign in to the console</h1>
        <Field label="API key" hint="An account key opens the workspace; a scoped key, its group.">
          <Input name="key" type="password" autoComplete="current-password" required autoFocus />
        </Field>
        {error && <Notice tone="danger">{error.message}</Notice>}
        <Button type="submit" variant="primary" busy={isPending || isSuccess}>
          Sign in
        </Button>
      </form>
      <p className="text-balance text-center text-muted text-xs">
        No key at hand? Each time it starts, the server prints a link that signs you in once.
      </p>
    </main>
  );
}
