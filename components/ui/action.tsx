import type { ReactNode } from "react";
import { Button } from "./button";
import { DialogButton } from "./dialog";
import { Card } from "./layout";
import type { MenuItem } from "./menu";

/** A menu's item, shown as a button of its own. */
export function ActionButton({ action }: { action: MenuItem | false }): ReactNode {
  if (!action) return null;
  const { label, icon, danger, dialog, onSelect } = action;
  const look = { icon, className: danger ? "text-danger" : "text-ink", children: label };
  return dialog ? (
    <DialogButton {...look} dialog={dialog} />
  ) : (
    <Button {...look} onClick={() => onSelect?.()} />
  );
}

interface SettingProps {
  title: string;
  action: MenuItem | false;
  children: ReactNode;
}

/** A row of a settings page. It is left out if its action is. */
export function Setting({ title, action, children }: SettingProps): ReactNode {
  const button = <ActionButton action={action} />;
  return action && <Card title={title} description={children} actions={button} />;
}
