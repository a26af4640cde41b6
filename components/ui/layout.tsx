import type { ComponentProps, ReactNode } from "react";
import { twMerge } from "tailwind-merge";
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
  const classes = twMerge("border-t border-b-0 py-1.5 pr-2 text-muted", className);
  return <Toolbar className={classes}>{children}</Toolbar>;
}

/** Fills a flex column, and scrolls. */
export function Scroller({ className, ...props }: ComponentProps<"div">): ReactNode {
  const classes = twMerge("relative min-h-0 flex-1 overflow-auto -outline-offset-2", className);
  // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
  return <div tabIndex={0} {...props} className={classes} />;
}

/** The scrolling column of a page made of cards. */
export function PageBody({ className, children }: BoxProps): ReactNode {
  return (
    <Scroller>
      <div className={twMerge("mx-auto grid max-w-5xl grid-cols-1 gap-5 p-4 md:p-6", className)}>
        {children}{" "}
      </div>{" "}
    </Scroller>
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
