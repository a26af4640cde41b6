import { type ReactNode, useId } from "react";

interface Props<T extends string> {
  label: string;
  /** Each choice's value, and its label. */
  options: Partial<Record<T, string>>;
  value: T;
  onChange: (value: T) => void;
}

/** A choice between a few views or modes. */
export function Segmented<T extends string>(props: Props<T>): ReactNode {
  const { label, options, value, onChange } = props;
  const name = useId();
  return (
    <div
      role="radiogroup"
      aria-label={label}
      className="inline-flex h-8 w-fit shrink-0 rounded-md bg-hover p-0.5"
    >
      {(Object.keys(options) as T[]).map((option) => (
        <label
          key={option}
          className="relative flex items-center whitespace-nowrap rounded-[5px] px-2.5 font-medium text-muted outline-accent hover:text-ink has-checked:bg-surface has-checked:text-ink has-checked:shadow-xs has-focus-visible:outline-2"
        >
          <input
            type="radio"
            name={name}
            // No form has this id, so the choice stays out of the values of a form around it.
            form={name}
            checked={option === value}
            onChange={() => onChange(option)}
            className="absolute inset-0 size-full cursor-pointer opacity-0"
          />
          {options[option]}
        </label>
      ))}
    </div>
  );
}
