import { type ReactNode, useRef } from "react";
import { Button, type ButtonProps } from "./button";

interface Props extends ButtonProps {
  accept?: string;
  multiple?: boolean;
  /** Picks a folder, whose files then have a `webkitRelativePath`. */
  folder?: boolean;
  onFiles: (files: [File, ...File[]]) => void;
}

/** A button that opens the system's file picker. */
export function FileButton({ accept, multiple, folder, onFiles, ...button }: Props): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <Button {...button} onClick={() => input.current?.click()} />
      <input
        ref={input}
        type="file"
        hidden
        accept={accept}
        multiple={multiple}
        {...(folder && { webkitdirectory: "" })}
        onChange={({ target }) => {
          const [first, ...others] = target.files ?? [];
          // Otherwise, picking the same file again would go unnoticed.
          target.value = "";
          if (first) onFiles([first, ...others]);
        }}
      />
    </>
  );
}
