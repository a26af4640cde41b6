import { Check, Copy } from "lucide-react";
import { type ReactNode, useState } from "react";
import { twMerge } from "tailwind-merge";
import { Button, type ButtonProps } from "./button";
import { toast } from "./toast";

interface Props extends ButtonProps {
  /** A function is called only on a press, for text that must first be fetched. */
  text: string | (() => Promise<string>);
}

export function CopyButton({ text, ...button }: Props): ReactNode {
  const [isCopied, setCopied] = useState(false);
  async function copy(): Promise<void> {
    if (!isSecureContext)
      throw new Error("Without HTTPS, a page cannot copy. Select the text and copy it yourself.");
    await navigator.clipboard.writeText(typeof text === "string" ? text : await text());
    setCopied(true);
    setTimeout(() => setCopied(false), 1500);
  }
  return (
    <Button
      variant="ghost"
      icon={isCopied ? Check : Copy}
      {...button}
      onClick={() => copy().catch(toast.error)}
    />
  );
}

interface BlockProps {
  label: string;
  text: string;
  className?: string;
}

/** A command or a secret, shown whole, with a button named "Copy <label>". */
export function CopyBlock({ label, text, className }: BlockProps): ReactNode {
  return (
    <figure
      aria-label={label}
      className={twMerge("flex items-start rounded-lg border bg-canvas", className)}
    >
      <pre className="min-w-0 flex-1 whitespace-pre-wrap break-all py-2.5 pl-3 text-xs leading-5">
        <code>{text}</code>
      </pre>
      <CopyButton text={text} label={`Copy ${label}`} className="m-1" />
    </figure>
  );
}
