import { LoaderCircle, type LucideIcon } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";
import { twMerge } from "tailwind-merge";
import { Link } from "./link";

const VARIANTS = {
  plain: "border border-line-strong bg-raised hover:bg-hover",
  primary: "bg-ink text-surface hover:bg-ink/85",
  danger: "bg-danger text-surface hover:bg-danger/90",
  ghost: "text-muted hover:bg-hover hover:text-ink",
};

interface Look {
  variant?: keyof typeof VARIANTS;
  icon?: LucideIcon;
  className?: string;
  children?: ReactNode;
}

export interface ButtonProps extends Look, ComponentProps<"button"> {
  /** The name and tooltip of a button that shows only its icon. */
  label?: string;
  /** Shows a spinner and ignores presses. Unlike `disabled`, it keeps the keyboard's focus. */
  busy?: boolean;
}

function classesOf({ variant = "plain", className, children }: Look): string {
  return twMerge(
    "inline-flex h-8 shrink-0 items-center justify-center gap-1.5 whitespace-nowrap rounded-md font-medium disabled:pointer-events-none disabled:opacity-45",
    children ? "px-2.5" : "w-8",
    VARIANTS[variant],
    className,
  );
}

export function Button(props: ButtonProps): ReactNode {
  const { variant: _, icon: Icon, label, busy, children, onClick, ...rest } = props;
  return (
    <button
      type="button"
      aria-label={label}
      aria-busy={busy}
      title={label}
      onClick={busy ? (event) => event.preventDefault() : onClick}
      {...rest}
      className={classesOf(props)}
    >
      {busy ? <LoaderCircle className="animate-spin" /> : Icon && <Icon />}
      {children}
    </button>
  );
}

export function LinkButton(props: Look & { href: string }): ReactNode {
  const { icon: Icon, href, children } = props;
  return (
    <Link href={href} className={classesOf(props)}>
      {Icon && <Icon />}
      {children}
    </Link>
  );
}
