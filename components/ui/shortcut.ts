import { useEffect, useEffectEvent } from "react";

/** Runs on Cmd or Ctrl with a key, wherever the focus is, unless a dialog is open. */
export function useShortcut(key: string, run: () => unknown): void {
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    if (event.key !== key || !(event.metaKey || event.ctrlKey)) return;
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
