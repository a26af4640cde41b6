import { Check, Ellipsis, type LucideIcon, Trash2 } from "lucide-react";
import { DropdownMenu } from "radix-ui";
import { type ReactElement, type ReactNode, useRef, useState } from "react";
import { twMerge } from "tailwind-merge";
import { Button } from "./button";
import { useDialog } from "./dialog";

export interface MenuItem {
  label: string;
  icon: LucideIcon;
  danger?: boolean;
  /** Makes the item one of a set of choices. */
  checked?: boolean;
  onSelect?: () => void;
  dialog?: ReactNode;
}

/** An item that removes something, after asking. */
export function removal(label: string, dialog: ReactNode): MenuItem {
  return { label, icon: Trash2, danger: true, dialog };
}

interface Props {
  label: string;
  /** Write `allowed && item` to leave one out. With none left, there is no menu. */
  items: (MenuItem | false)[];
  /** By default, a button with three dots. */
  trigger?: ReactElement;
}

export function Menu({ label, items, trigger }: Props): ReactNode {
  const [dialog, showDialog] = useDialog();
  const [button, setButton] = useState<HTMLButtonElement | null>(null);
  const chosen = useRef<MenuItem>(null);
  const shown = items.filter((item) => item !== false);
  if (shown.length === 0) return null;

  /** Waits for the menu to close, so that the dialog later returns focus to the menu's button. */
  function openChosenDialog(event: Event): void {
    if (!chosen.current?.dialog) return;
    event.preventDefault();
    button?.focus();
    showDialog(chosen.current.dialog);
    chosen.current = null;
  }

  return (
    // A modal menu would inject a style sheet, which the CSP refuses.
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger ref={setButton} asChild>
        {trigger ?? <Button variant="ghost" icon={Ellipsis} label={label} className="relative" />}
      </DropdownMenu.Trigger>
      {/* Inside a dialog, anything outside that dialog is inert. */}
      <DropdownMenu.Portal container={button?.closest("dialog")}>
        <DropdownMenu.Content
          align="end"
          sideOffset={4}
          collisionPadding={8}
          onCloseAutoFocus={openChosenDialog}
          className="z-20 min-w-44 rounded-lg border bg-raised p-1 shadow-float outline-none"
        >
          {shown.map((item) => (
            <DropdownMenu.Item
              key={item.label}
              role={item.checked === undefined ? "menuitem" : "menuitemradio"}
              aria-checked={item.checked}
              onSelect={() => {
                chosen.current = item;
                item.onSelect?.();
              }}
              className={twMerge(
                "flex h-8 cursor-pointer items-center gap-2 rounded-md px-2 outline-none data-highlighted:bg-hover",
                item.danger && "text-danger",
              )}
            >
              <item.icon className={item.danger ? undefined : "text-muted"} />
              {item.label}
              {item.checked && <Check className="ml-auto" />}
            </DropdownMenu.Item>
          ))}
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
      {dialog}
    </DropdownMenu.Root>
  );
}
