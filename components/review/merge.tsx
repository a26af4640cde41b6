import { GitMerge } from "lucide-react";
import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { useApi } from "@/components/api/queries";
import { type ApiRequest, api, hasStatus } from "@/components/api/request";
import { useUndoToast } from "@/components/history/undo";
import { primitiveRequest, usePrimitive } from "@/components/primitive/context";
import { TYPES } from "@/components/primitive/types";
import { usePrimitiveInfo } from "@/components/primitive/use-primitive-info";
import { DialogButton } from "@/components/ui/dialog";
import { Field, Select } from "@/components/ui/fields";
import { FormDialog } from "@/components/ui/form-dialog";
import { plural } from "@/components/ui/format";
import type { PrimitiveInfo } from "@/lib/primitives/schemas";
import type { MergeResult } from "@/lib/primitives/time-travel/schemas";

export interface MergePreview {
  source: PrimitiveInfo;
  request: (fields?: object) => ApiRequest;
  result: MergeResult | undefined;
  error: Error | null;
}

/** What merging the open fork into its source would do. Nothing, if this key could not merge it. */
export function useMergePreview(enabled: boolean): MergePreview | undefined {
  const { primitive, can } = usePrimitive();
  const { mergeTools } = TYPES[primitive.type];
  const sourceId =
    enabled && mergeTools && can(...mergeTools) ? primitive.forked_from?.id : undefined;
  const { data: source, error: sourceError } = usePrimitiveInfo(sourceId);
  const request = (fields?: object): ApiRequest =>
    primitiveRequest(sourceId ?? "", "/merge", {
      method: "POST",
      body: { fork: primitive.id, ...fields },
    });
  const { data: result, error } = useApi<MergeResult>(request({ dry_run: true }), {
    enabled: sourceId !== undefined,
  });
  if (!source || hasStatus(sourceError, 404)) return undefined;
  return { source, request, result: error ? undefined : result, error };
}

function summaryOf({ source, result, error }: MergePreview): string {
  if (!result) return error?.message ?? `Checking ${source.name}…`;
  const { applied, conflicts } = result;
  if (conflicts.length > 0 && source.type === "db") {
    return `${source.name} has changed since the fork (${conflicts.join(", ")}), so it cannot take this merge.`;
  }
  if (applied + conflicts.length === 0) return `${source.name} already has all of this.`;
  return `${plural(applied, "change")} to merge, ${conflicts.length === 0 ? "no conflicts" : plural(conflicts.length, "conflict")}.`;
}

export function MergeControls({ preview }: { preview: MergePreview }): ReactNode {
  const { source, result } = preview;
  const conflicts = result?.conflicts.length ?? 0;
  const isPossible = result && (conflicts > 0 ? source.type !== "db" : result.applied > 0);
  return (
    <div className="flex flex-1 basis-72 items-center justify-end gap-3">
      <p role="status" className="wrap-anywhere min-w-0 text-muted">
        {summaryOf(preview)}
      </p>
      <DialogButton
        variant="primary"
        icon={GitMerge}
        disabled={!isPossible}
        dialog={<MergeDialog preview={preview} />}
      >
        Merge
      </DialogButton>
    </div>
  );
}

function MergeDialog({ preview }: { preview: MergePreview }): ReactNode {
  const { source, request, result } = preview;
  const { primitive } = usePrimitive();
  const router = useRouter();
  const offerUndo = useUndoToast(source);
  const conflicts = result?.conflicts.length ?? 0;
  return (
    <FormDialog
      title={`Merge into ${source.name}?`}
      description={`${summaryOf(preview)} ${primitive.name} is kept, and you can undo this for 24 hours.`}
      submit="Merge"
      action={async ({ on_conflict }) => {
        const { applied } = await api<MergeResult>(request({ on_conflict }));
        offerUndo(`Merged ${plural(applied, "change")}`);
        router.push(`/primitives/${source.id}`);
      }}
    >
      {conflicts > 0 && (
        <Field
          label="Where both have changed"
          hint="The other side's version of those items is not kept in the source."
        >
          <Select
            name="on_conflict"
            required
            options={[
              ["", "Choose a side"],
              ["ours", `Keep what ${source.name} has`],
              ["theirs", `Take what ${primitive.name} has`],
            ]}
          />
        </Field>
      )}
    </FormDialog>
  );
}
