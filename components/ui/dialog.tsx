import { Plus, X } from "lucide-react";
import {
  createContext,
  type ReactNode,
  type SyntheticEvent,
  use,
  useId,
  useLayoutEffect,
  useRef,
  useState,
} from "react";
import { createPortal } from "react-dom";
import { twMerge } from "tailwind-merge";
import { Button, type ButtonProps } from "./button";

/** Whoever shows a dialog supplies the way to close it: `<CloseDialog value={close}>`. */
export const CloseDialog = createContext<() => void>(() => {});

export function useCloseDialog(): () => void {
  return use(CloseDialog);
}

/** React events bubble out of a portal, into the form or list that opened the dialog. */
function contain(event: SyntheticEvent): void {
  event.stopPropagation();
}

interface ModalProps {
  label: string;
  describedBy?: string;
  /** Off for forms, where a stray click would lose what was typed. */
  closeOnBackdrop?: boolean;
  className?: string;
  children: ReactNode;
}

/** Open while mounted. The browser traps focus, closes on Escape, and gives focus back. */
export function Modal(props: ModalProps): ReactNode {
  const { label, describedBy, closeOnBackdrop, className, children } = props;
  const close = useCloseDialog();
  const ref = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const dialog = ref.current;
    dialog?.showModal();
    return () => dialog?.close();
  }, []);
  return createPortal(
    <dialog
      ref={ref}
      aria-label={label}
      aria-describedby={describedBy}
      onClose={(event) => {
        contain(event);
        if (!event.currentTarget.open) close();
      }}
      onClick={(event) => {
        contain(event);
        if (closeOnBackdrop && event.target === event.currentTarget) close();
      }}
      onKeyDown={contain}
      onSubmit={contain}
      className={twMerge(
        "mx-auto mt-[10dvh] max-h-[82dvh] w-[calc(100vw-1.5rem)] max-w-md rounded-xl border bg-raised text-ink shadow-float backdrop:bg-scrim motion-safe:backdrop:animate-appear",
        className,
      )}
    >
      {children}
    </dialog>,
    document.body,
  );
}

export interface DialogProps {
  title: string;
  description?: ReactNode;
  wide?: boolean;
  children?: ReactNode;
}

export function Dialog({ title, description, wide, children }: DialogProps): ReactNode {
  const close = useCloseDialog();
  const id = useId();
  return (
    <Modal label={title} describedBy={id} className={wide ? "max-w-3xl" : undefined}>
      <div className="grid grid-cols-1 gap-4 p-5">
        <div className="wrap-anywhere grid gap-1">
          <h2 className="pr-8 font-semibold text-base">{title}</h2>
          <p id={id} className="text-muted empty:hidden">
            {description}
          </p>
        </div>
        {children}
      </div>
      {/* Last, so that the first field is what receives focus. */}
      <Button
        variant="ghost"
        icon={X}
        label="Close"
        onClick={close}
        className="absolute top-3.5 right-3.5"
      />
    </Modal>
  );
}

export function DialogActions({ children }: { children: ReactNode }): ReactNode {
  return <div className="flex flex-wrap justify-end gap-2 pt-1">{children}</div>;
}

/** For a dialog opened from code: render the first value, and pass a dialog to the second. */
export function useDialog(): [ReactNode, (dialog: ReactNode) => void] {
  const [dialog, show] = useState<ReactNode>(null);
  return [dialog && <CloseDialog value={() => show(null)}>{dialog}</CloseDialog>, show];
}

export function DialogButton({
  dialog,
  ...button
}: ButtonProps & { dialog: ReactNode }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button aria-haspopup="dialog" {...button} onClick={() => setOpen(true)} />
      {isOpen && <CloseDialog value={() => setOpen(false)}>{dialog}</CloseDialog>}
    </>
  );
}

/** A view's main action: it opens the dialog that makes something new. */
export function NewButton(props: ButtonProps & { dialog: ReactNode }): ReactNode {
  return <DialogButton variant="primary" icon={Plus} {...props} />;
}
