import { useEffect, useEffectEvent } from "react";

type Keys = Pick<KeyboardEvent, "key" | "metaKey" | "ctrlKey" | "shiftKey" | "altKey">;

/** Cmd or Ctrl with a key. AltGr, which types letters on many layouts, also reports Ctrl. */
export function isShortcut(event: Keys, key: string): boolean {
  const isModified = (event.metaKey || event.ctrlKey) && !event.shiftKey && !event.altKey;
  return isModified && event.key.toLowerCase() === key.toLowerCase();
}

/** Runs on Cmd or Ctrl with a key, wherever the focus is, unless a dialog is open. */
export function useShortcut(key: string, run: () => unknown): void {
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    if (!isShortcut(event, key)) return;
    event.preventDefault();
    if (!document.querySelector("dialog[open]")) run();
  });
  useEffect(() => {
    window.addEventListener("keydown", onKeyDown, true);
    return () => window.removeEventListener("keydown", onKeyDown, true);
  }, []);
}

export function shortcutLabel(key: string): string {
  return (/Mac|iPhone|iPad/.test(navigator.userAgent) ? "⌘" : "Ctrl+") + key.toUpperCase();
}
