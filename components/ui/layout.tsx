import { ArrowLeft } from "lucide-react";
import { type ReactNode, useEffect, useRef } from "react";
import { twMerge } from "tailwind-merge";
import { Button } from "./button";
import { Link } from "./link";

interface BoxProps {
  className?: string;
  children?: ReactNode;
}

export function Title({ children }: { children: string }): ReactNode {
  return <title>{`${children} · Primitives`}</title>;
}

interface PageHeaderProps {
  title: string;
  /** Before the title: an icon, or links to the pages above. */
  lead?: ReactNode;
  badges?: ReactNode;
  /** The page's actions. */
  children?: ReactNode;
}

export function PageHeader({ title, lead, badges, children }: PageHeaderProps): ReactNode {
  return (
    <header className="flex min-h-13 shrink-0 flex-wrap items-center gap-x-4 gap-y-2 border-b px-4 py-2">
      <Title>{title}</Title>
      <div className="flex min-w-0 grow items-center gap-2">
        {lead}
        <h1 className="truncate font-semibold text-base">{title}</h1>
        {badges}
      </div>
      <div className="flex flex-wrap items-center gap-2 empty:hidden">{children}</div>
    </header>
  );
}

/** A row of filters or actions above a list or an editor. */
export function Toolbar({ className, children }: BoxProps): ReactNode {
  const row = "flex min-h-12 shrink-0 flex-wrap items-center gap-2 border-b px-4 py-2";
  return <div className={twMerge(row, className)}>{children}</div>;
}

/** A row of counts or actions below a list or an editor. */
export function StatusBar({ className, children }: BoxProps): ReactNode {
  const classes = twMerge("border-t border-b-0 py-1.5 text-muted", className);
  return <Toolbar className={classes}>{children}</Toolbar>;
}

/** The scrolling column of a page made of cards. */
export function PageBody({ className, children }: BoxProps): ReactNode {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <div tabIndex={0} className="relative min-h-0 flex-1 overflow-y-auto -outline-offset-2">
      <div className={twMerge("mx-auto grid max-w-5xl grid-cols-1 gap-5 p-4 md:p-6", className)}>
        {children}
      </div>
    </div>
  );
}

interface CardProps extends BoxProps {
  title: string;
  description?: ReactNode;
  actions?: ReactNode;
}

export function Card({ title, description, actions, className, children }: CardProps): ReactNode {
  return (
    <section aria-label={title} className="flex min-w-0 flex-col rounded-lg border">
      <div className="flex min-h-12 flex-wrap items-center gap-x-4 gap-y-2 px-4 py-2.5">
        <div className="min-w-0 flex-1 basis-40">
          <h2 className="font-semibold">{title}</h2>
          {description && <p className="text-muted">{description}</p>}
        </div>
        {actions && <div className="flex flex-wrap items-center gap-2">{actions}</div>}
      </div>
      {children && (
        <div className={twMerge("flex flex-1 flex-col border-t p-4", className)}>{children}</div>
      )}
    </section>
  );
}

/** Labelled values. Write `condition && value` to leave one out. */
type Labelled = Record<string, ReactNode>;

function shown(items: Labelled): [string, ReactNode][] {
  return Object.entries(items).filter(([, value]) => value !== false);
}

/** Small facts about the open item, in a row. */
export function Facts({ items }: { items: Labelled }): ReactNode {
  return (
    <dl className="flex flex-wrap items-center gap-x-5 gap-y-1 text-xs">
      {shown(items).map(([label, value]) => (
        <div key={label} className="flex min-h-6 items-center gap-1.5">
          <dt className="text-muted">{label}</dt>
          <dd className="wrap-anywhere flex items-center tabular-nums">{value}</dd>
        </div>
      ))}
    </dl>
  );
}

/** A page's headline figures. One that is still loading is `undefined`. */
export function Figures({ items }: { items: Labelled }): ReactNode {
  return (
    <dl className="grid grid-cols-2 gap-px overflow-hidden rounded-lg border bg-line md:auto-cols-fr md:grid-flow-col md:grid-cols-none">
      {shown(items).map(([label, value]) => (
        <div key={label} className="bg-surface px-4 py-3">
          <dt className="text-muted">{label}</dt>
          <dd className="mt-0.5 font-semibold text-xl tabular-nums tracking-tight">
            {value ?? "–"}
          </dd>
        </div>
      ))}
    </dl>
  );
}

interface SplitProps {
  list: ReactNode;
  /** The open item, if there is one. On a phone it takes the list's place. */
  detail: ReactNode;
  placeholder: ReactNode;
  onClose: () => unknown;
  /** For short names beside a detail that needs the room. */
  narrow?: boolean;
}

/** A list beside its open item. Escape closes the item and returns to the list. */
export function SplitView({ list, detail, placeholder, onClose, narrow }: SplitProps): ReactNode {
  const listSide = useRef<HTMLDivElement>(null);
  const isOpen = Boolean(detail);
  useEffect(() => {
    if (isOpen || document.activeElement !== document.body) return;
    listSide.current?.querySelector<HTMLElement>("[role=listbox]")?.focus();
  }, [isOpen]);
  return (
    <div className="flex min-h-0 flex-1">
      <div
        ref={listSide}
        className={twMerge(
          "flex min-w-0 flex-1 flex-col md:max-w-[min(24rem,42%)] md:border-r",
          narrow && "md:max-w-56",
          isOpen && "max-md:hidden",
        )}
      >
        {list}
      </div>
      <section
        aria-label="Details"
        onKeyDown={(event) => event.key === "Escape" && !event.defaultPrevented && onClose()}
        className={twMerge("flex min-w-0 flex-1 flex-col", !isOpen && "max-md:hidden")}
      >
        <Toolbar className="min-h-0 px-2 py-1 md:hidden">
          <Button variant="ghost" icon={ArrowLeft} onClick={() => onClose()}>
            Back to the list
          </Button>
        </Toolbar>
        {detail || placeholder}
      </section>
    </div>
  );
}

/** A link to the page above, for a header's `lead`. */
export function Crumb({ href, children }: { href: string; children: string }): ReactNode {
  return (
    <>
      <Link href={href} className="truncate rounded-sm text-base text-muted hover:text-ink">
        {children}
      </Link>
      <span aria-hidden className="text-base text-line-strong">
        /
      </span>
    </>
  );
}
