import { CircleAlert, CircleCheck, LoaderCircle, X } from "lucide-react";
import type { ReactNode } from "react";
import { create } from "zustand";
import { Button } from "./button";
import { formatBytes } from "./format";
import { Meter } from "./meter";

const SHOWN_MS = 4000;
const SHOWN_WITH_ACTION_MS = 12_000;
const MAX_DONE_SHOWN = 3;

interface Toast {
  id: number;
  kind: "done" | "error" | "progress";
  message: string;
  action?: { label: string; run: () => void };
  bytes?: { loaded: number; total: number };
  cancel?: () => void;
}

export interface Progress {
  /** Aborts when the user cancels. */
  signal: AbortSignal;
  /** `total` is 0 when it is unknown. */
  report: (loadedBytes: number, totalBytes: number) => void;
}

const useToasts = create<Toast[]>(() => []);
let lastId = 0;

function change(edit: (toasts: Toast[]) => Toast[]): void {
  useToasts.setState(edit, true);
}

/** A message that is already shown is replaced, unless it belongs to a transfer. */
function add(content: Omit<Toast, "id">): number {
  const id = ++lastId;
  change((toasts) => [
    ...toasts.filter(({ kind, message }) => kind === "progress" || message !== content.message),
    { id, ...content },
  ]);
  return id;
}

function dismiss(id: number): void {
  change((toasts) => toasts.filter((other) => other.id !== id));
}

/** Says that something worked. */
export function toast(message: string, action?: Toast["action"]): void {
  const id = add({ kind: "done", message, action });
  const done = useToasts.getState().filter(({ kind }) => kind === "done");
  for (const old of done.slice(0, -MAX_DONE_SHOWN)) dismiss(old.id);
  setTimeout(() => dismiss(id), action ? SHOWN_WITH_ACTION_MS : SHOWN_MS);
}

/** Says why something failed, until it is dismissed. Cancelling is not a failure. */
toast.error = ({ name, message }: Error): void => {
  if (name !== "AbortError") add({ kind: "error", message });
};

/** Withdraws a failure that no longer holds. */
toast.withdraw = ({ message }: Error): void => {
  change((toasts) => toasts.filter((other) => other.message !== message));
};

/** Shows a progress bar with a cancel button while `run` works. It outlives the current page. */
export function withProgress<T>(
  message: string,
  run: (progress: Progress) => Promise<T>,
): Promise<T> {
  const controller = new AbortController();
  const id = add({ kind: "progress", message, cancel: () => controller.abort() });
  return run({
    signal: controller.signal,
    report: (loaded, total) =>
      change((all) =>
        all.map((one) => (one.id === id ? { ...one, bytes: { loaded, total } } : one)),
      ),
  }).finally(() => dismiss(id));
}

const ICONS = {
  done: <CircleCheck className="text-accent" />,
  error: <CircleAlert className="text-danger" />,
  progress: <LoaderCircle className="animate-spin text-muted" />,
};

function ToastCard({ id, kind, message, action, bytes, cancel }: Toast): ReactNode {
  return (
    <div
      role={kind === "error" ? "alert" : undefined}
      className="flex items-center gap-2.5 rounded-lg border bg-raised py-1.5 pr-1.5 pl-3 shadow-float"
    >
      {ICONS[kind]}
      <div className="wrap-anywhere grid min-w-0 flex-1 gap-1 py-1">
        {message}
        {kind === "progress" && (
          <Meter role="progressbar" label={message} value={bytes?.loaded} max={bytes?.total} />
        )}
        {bytes && (
          <span aria-hidden className="text-muted text-xs tabular-nums">
            {formatBytes(bytes.loaded)} {bytes.total > 0 && `of ${formatBytes(bytes.total)}`}
          </span>
        )}
      </div>
      {action && (
        <Button
          className="pointer-events-auto"
          onClick={() => {
            dismiss(id);
            action.run();
          }}
        >
          {action.label}
        </Button>
      )}
      {kind !== "done" && (
        <Button
          variant="ghost"
          icon={X}
          label={cancel ? "Cancel" : "Dismiss"}
          onClick={cancel ?? (() => dismiss(id))}
          className="pointer-events-auto"
        />
      )}
    </div>
  );
}

export function Toasts(): ReactNode {
  return (
    <section
      aria-label="Notifications"
      aria-live="polite"
      className="pointer-events-none fixed inset-x-3 bottom-14 z-30 ml-auto grid max-w-80 gap-2"
    >
      {useToasts().map((item) => (
        <ToastCard key={item.id} {...item} />
      ))}
    </section>
  );
}
