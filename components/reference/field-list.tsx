import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import type { JsonSchema } from "@/lib/core/openapi";
import { type FieldShape, notesOf, objectsOf, type Schemas, typeOf } from "./shapes";

/** The document's descriptions use no Markdown but code spans. */
export function Prose({ text }: { text: string }): ReactNode {
  return text.split("`").map((part, index) =>
    index % 2 === 0 ? (
      part
    ) : (
      <code key={index} className="text-ink text-xs">
        {part}
      </code>
    ),
  );
}

interface Props {
  schemas: Schemas;
  /** An answer has nearly all its fields, so there the exceptions are marked instead. */
  isAnswer?: boolean;
}

export function FieldList({ fields, ...props }: Props & { fields: FieldShape[] }): ReactNode {
  const { schemas, isAnswer } = props;
  return (
    <ul className="divide-y">
      {fields.map(({ name, schema, required }) => (
        <li key={name} className="wrap-anywhere grid grid-cols-1 gap-0.5 px-4 py-2">
          <p className="flex flex-wrap items-center gap-x-2">
            <code className="font-semibold">{name}</code>
            <code className="text-muted text-xs">{typeOf(schema, schemas)}</code>
            {required && !isAnswer && <Badge tone="accent">required</Badge>}
            {!required && isAnswer && <Badge>optional</Badge>}
          </p>
          <p className="text-muted empty:hidden">
            <Prose text={notesOf(schema, schemas)} />
          </p>
          <div className="mt-1.5 rounded-md border empty:hidden">
            <Shape schema={schema} {...props} />
          </div>
        </li>
      ))}
    </ul>
  );
}

/** The fields of a schema's objects. Of several kinds, each is folded under its first field's value. */
export function Shape({ schema, ...props }: Props & { schema: JsonSchema }): ReactNode {
  const objects = objectsOf(schema, props.schemas);
  if (objects.length <= 1) return objects[0] && <FieldList fields={objects[0]} {...props} />;
  return objects.map((fields) => {
    const tag = fields.find((field) => "const" in field.schema);
    const label = tag
      ? `${tag.name}: ${typeOf(tag.schema, props.schemas)}`
      : fields.map(({ name }) => name).join(", ");
    return (
      <details key={label} className="not-first:border-t">
        <summary className="px-4 py-2 font-mono text-xs">{label}</summary>
        <FieldList fields={fields} {...props} />
      </details>
    );
  });
}
