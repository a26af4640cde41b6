import type { ReactNode } from "react";

export function Logo(): ReactNode {
  return (
    <span className="flex items-center gap-2 font-semibold text-base tracking-tight">
      <svg aria-hidden="true" viewBox="0 0 24 24" className="size-5 fill-accent">
        <rect x="2" y="13" width="9" height="9" rx="1.5" />
        <circle cx="17.5" cy="17.5" r="4.75" />
        <path d="M12 1.5 17.5 11h-11z" />
      </svg>
      Primitives
    </span>
  );
}
