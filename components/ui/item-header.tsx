import type { ReactNode } from "react";
import { CopyButton } from "./copy";
import { Toolbar } from "./layout";

interface Props {
  name: string;
  copyLabel: string;
  actions?: ReactNode;
  /** Its facts. */
  children?: ReactNode;
}

/** The top of an open key, file or secret. */
export function ItemHeader({ name, copyLabel, actions, children }: Props): ReactNode {
  return (
    <>
      <Toolbar className="flex-nowrap gap-0 border-b-0 pr-2 pb-0">
        <h2 className="mr-1 line-clamp-3 whitespace-pre-wrap break-all font-mono font-semibold">
          {name}
        </h2>
        <CopyButton text={name} label={copyLabel} className="mr-auto" />
        {actions}
      </Toolbar>
      <Toolbar className="min-h-0 pt-0">{children}</Toolbar>
    </>
  );
}
