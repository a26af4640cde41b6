import { usePathname } from "next/navigation";
import type { ReactNode } from "react";
import { Link } from "./link";

interface Props {
  label: string;
  /** Each tab's address, by its name. Write `condition && href` to leave one out. */
  tabs: Record<string, string | false>;
}

export function Tabs({ label, tabs }: Props): ReactNode {
  const pathname = usePathname();
  return (
    <nav
      aria-label={label}
      className="-mt-px flex shrink-0 overflow-x-auto border-b bg-surface px-2"
    >
      {Object.entries(tabs).map(
        ([name, href]) =>
          href && (
            <Link
              key={name}
              href={href}
              aria-current={href === pathname ? "page" : undefined}
              className="mx-2 border-transparent border-b-2 pt-1 pb-2 font-medium text-muted -outline-offset-2 hover:text-ink aria-[current]:border-accent aria-[current]:text-ink"
            >
              {name}
            </Link>
          ),
      )}
    </nav>
  );
}
