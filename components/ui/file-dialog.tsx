import type { ReactNode } from "react";
import { useState } from "react";
import type { DialogProps } from "./dialog";
import { Field, FileInput } from "./fields";
import { FormDialog } from "./form-dialog";

interface Props extends DialogProps {
  label: string;
  submit: string;
  onChosen: (file: File) => void;
}

/** Asks for a file and closes at once, so that the upload's progress is not hidden behind it. */
export function FileDialog({ label, onChosen, ...dialog }: Props): ReactNode {
  const [file, setFile] = useState<File>();
  return (
    <FormDialog {...dialog} action={async () => file && onChosen(file)}>
      <Field label={label}>
        <FileInput required onFile={setFile} />
      </Field>
    </FormDialog>
  );
}
