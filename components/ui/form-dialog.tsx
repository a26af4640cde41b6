import { type ReactNode, useRef, useState } from "react";
import { useAction } from "@/components/api/queries";
import { Button } from "./button";
import { Dialog, DialogActions, type DialogProps, useCloseDialog } from "./dialog";
import { Field, Input } from "./fields";
import { Notice } from "./notice";
import { isShortcut } from "./shortcut";
import { toast } from "./toast";

/** The form's named controls. One that was left blank is `undefined`. */
export type FormValues = Record<string, string | undefined>;

export function valuesOf(form: HTMLFormElement): FormValues {
  const entries = [...new FormData(form)];
  return Object.fromEntries(entries.map(([name, value]) => [name, String(value) || undefined]));
}

interface FormDialogProps extends DialogProps {
  /** The submit button's label. */
  submit: string;
  /** If it throws, the dialog stays open and shows why. */
  action: (values: FormValues) => Promise<unknown>;
  /** A toast for when it has worked. */
  done?: string;
  danger?: boolean;
  disabled?: boolean;
  /** For an action whose result takes the form's place. */
  staysOpen?: boolean;
  /** Another button, at the far side from the submit button. */
  aside?: ReactNode;
}

export function FormDialog(props: FormDialogProps): ReactNode {
  const { submit, action, done, danger, disabled, aside, staysOpen, children, ...dialog } = props;
  const close = useCloseDialog();
  const form = useRef<HTMLFormElement>(null);
  const run = useAction((values: FormValues) => action(values).then(() => staysOpen || close()), {
    done,
    // Once the dialog is closed, a failure has nowhere else to show.
    onError: (error) => form.current ?? toast.error(error),
  });
  return (
    <Dialog {...dialog}>
      <form
        ref={form}
        onKeyDown={(event) => {
          // Enter alone makes a new line in a text area. A code editor has its own use for this one.
          const isEnter = isShortcut(event, "Enter") && !event.defaultPrevented;
          if (!isShortcut(event, "s") && !isEnter) return;
          event.preventDefault();
          if (!danger && !disabled && !run.isPending) event.currentTarget.requestSubmit();
        }}
        className="grid grid-cols-1 gap-4"
        onSubmit={(event) => {
          event.preventDefault();
          run.mutate(valuesOf(event.currentTarget));
        }}
      >
        {children}
        {run.error && <Notice tone="danger">{run.error.message}</Notice>}
        <DialogActions>
          {aside && <div className="mr-auto">{aside}</div>}
          <Button onClick={close}>Cancel</Button>
          <Button
            type="submit"
            variant={danger ? "danger" : "primary"}
            busy={run.isPending}
            disabled={disabled}
          >
            {submit}
          </Button>
        </DialogActions>
      </form>
    </Dialog>
  );
}

interface ConfirmProps extends Omit<FormDialogProps, "danger"> {
  /** What will be lost. */
  description: ReactNode;
  /** For the largest losses: a name that must be typed first. */
  typeToConfirm?: string;
}

export function ConfirmDialog({ typeToConfirm, children, ...form }: ConfirmProps): ReactNode {
  const [typed, setTyped] = useState("");
  const isUnconfirmed = typeToConfirm !== undefined && typed.trim() !== typeToConfirm;
  return (
    <FormDialog {...form} danger disabled={form.disabled || isUnconfirmed}>
      {children}
      {typeToConfirm && (
        <Field label={`Type ${typeToConfirm} to confirm`}>
          <Input value={typed} onChange={(event) => setTyped(event.target.value)} />
        </Field>
      )}
    </FormDialog>
  );
}
