import { ChevronDown, Search } from "lucide-react";
import { type ComponentProps, cloneElement, type ReactElement, type ReactNode, useId } from "react";
import { twMerge } from "tailwind-merge";

/** On a touch screen the text is 16px, below which iOS zooms in on focus. */
const CONTROL =
  "pointer-coarse:text-[16px] h-8 w-full min-w-0 rounded-md border border-line-strong bg-surface px-2.5 -outline-offset-1 placeholder:font-sans placeholder:text-muted disabled:opacity-60";

/** Keys, names and paths are not prose, so the browser's corrections are off. */
const VERBATIM = { autoComplete: "off", autoCapitalize: "off", spellCheck: false };

export function Input({ className, ...props }: ComponentProps<"input">): ReactNode {
  return <input {...VERBATIM} {...props} className={twMerge(CONTROL, className)} />;
}

export function Textarea({ className, ...props }: ComponentProps<"textarea">): ReactNode {
  const classes = twMerge(CONTROL, "h-auto py-1.5", className);
  return <textarea rows={4} {...VERBATIM} {...props} className={classes} />;
}

export function FileInput({
  onFile,
  ...props
}: ComponentProps<"input"> & { onFile: (file: File | undefined) => void }): ReactNode {
  return (
    <Input
      {...props}
      type="file"
      onChange={(event) => onFile(event.target.files?.[0])}
      className="px-0 file:mr-3 file:h-full file:bg-hover file:px-3 file:font-medium"
    />
  );
}

interface SelectProps extends Omit<ComponentProps<"select">, "onChange" | "children"> {
  options: readonly (string | readonly [value: string, label: string])[];
  onChange?: (value: string) => unknown;
}

export function Select({ options, onChange, className, ...props }: SelectProps): ReactNode {
  return (
    <span className={twMerge("relative block", className)}>
      <select
        {...props}
        onChange={(event) => onChange?.(event.target.value)}
        className={twMerge(CONTROL, "appearance-none truncate pr-8")}
      >
        {options.map((option) => {
          const [value, label] = typeof option === "string" ? [option, option] : option;
          return (
            <option key={value} value={value}>
              {label}
            </option>
          );
        })}
      </select>
      <ChevronDown className="pointer-events-none absolute top-2 right-2 text-muted" />
    </span>
  );
}

export function Checkbox({ children, className, ...props }: ComponentProps<"input">): ReactNode {
  return (
    <label className={twMerge("flex min-h-6 items-center gap-2", className)}>
      <input type="checkbox" className="size-3.5 shrink-0" {...props} />
      {children}
    </label>
  );
}

interface SearchProps extends Omit<ComponentProps<"input">, "onChange"> {
  label: string;
  onChange: (value: string) => unknown;
}

export function SearchInput({ label, onChange, className, ...props }: SearchProps): ReactNode {
  return (
    <span className={twMerge("relative block min-w-0 flex-1", className)}>
      <Search className="pointer-events-none absolute top-2 left-2 text-muted" />
      <Input
        type="search"
        aria-label={label}
        placeholder={label}
        {...props}
        onChange={(event) => onChange(event.target.value)}
        className="pl-7.5"
      />
    </span>
  );
}

interface FieldProps {
  label: string;
  hint?: ReactNode;
  /** One control, which receives the `id` that the label points to. */
  children: ReactElement<{ id?: string; "aria-describedby"?: string }>;
}

export function Field({ label, hint, children }: FieldProps): ReactNode {
  const id = useId();
  const hintId = hint ? `${id}-hint` : undefined;
  return (
    <div className="grid min-w-0 content-start gap-1.5">
      <label htmlFor={id} className="font-medium">
        {label}
      </label>
      {cloneElement(children, { id, "aria-describedby": hintId })}
      {hint && (
        <p id={hintId} className="text-muted text-xs">
          {hint}
        </p>
      )}
    </div>
  );
}

/** The name of a group, primitive, snapshot, queue or branch, which all follow one rule. */
export function NameField({
  label = "Name",
  ...props
}: ComponentProps<"input"> & { label?: string }): ReactNode {
  return (
    <Field label={label} hint="Up to 63 lowercase letters, digits, dots, dashes and underscores.">
      <Input name="name" required {...props} />
    </Field>
  );
}

/** A length of time, as the API takes it. */
export function DurationField({
  label,
  hint,
  ...props
}: ComponentProps<"input"> & Omit<FieldProps, "children">): ReactNode {
  return (
    <Field label={label} hint={hint}>
      <Input placeholder="90s, 15m, 12h, 7d" {...props} />
    </Field>
  );
}

/** The look of an editor that stands among a form's fields. */
export const EDITOR_FIELD =
  "h-48 flex-none rounded-md border border-line-strong focus-within:border-accent";
