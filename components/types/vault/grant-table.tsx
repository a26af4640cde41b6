import { KeyRound, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { usePages } from "@/components/api/queries";
import { api } from "@/components/api/request";
import { countOf, ListStatus } from "@/components/list/list-status";
import { RowName } from "@/components/list/row-parts";
import { actionsColumn, type Column, createdColumn, Table } from "@/components/list/table";
import { usePrimitive } from "@/components/primitive/context";
import { DialogButton } from "@/components/ui/dialog";
import { ConfirmDialog } from "@/components/ui/form-dialog";
import { Empty } from "@/components/ui/states";
import { Countdown } from "@/components/ui/time";
import type { Grant } from "@/lib/types/vault/schemas";

const COLUMNS: Column<Grant>[] = [
  {
    header: "API key",
    className: "flex-1",
    cell: ({ api_key_name }) => <span className="truncate font-medium">{api_key_name}</span>,
  },
  { header: "May read", className: "flex-1", cell: ({ secret }) => <RowName name={secret} /> },
  {
    header: "Expires",
    className: "w-18 text-muted",
    cell: ({ expires_at }) => <Countdown to={expires_at} />,
  },
  createdColumn(),
  actionsColumn((grant) => <RevokeButton grant={grant} />),
];

export function GrantTable(): ReactNode {
  const call = usePrimitive().request("/grants");
  const list = usePages<Grant>(call);
  const body = { api_key: "the key's id", secret: "prod/*", expires_in: "8h" };
  return (
    <>
      <Table
        label="Grants"
        list={list}
        keyOf={({ id }) => id}
        columns={COLUMNS}
        empty={
          <Empty icon={KeyRound} title="No grants yet">
            Only account keys can read these secrets. Grant each agent's key the ones that it needs.
          </Empty>
        }
      />
      <ListStatus
        count={countOf(list, "grant")}
        calls={{ "List the grants": call, "Make a grant": { ...call, method: "POST", body } }}
      />
    </>
  );
}

function RevokeButton({ grant: { id, api_key_name, secret } }: { grant: Grant }): ReactNode {
  const call = usePrimitive().request(`/grants/${id}`, { method: "DELETE" });
  const dialog = (
    <ConfirmDialog
      title="Revoke this grant?"
      description={`It lets ${api_key_name} read ${secret}. Its copies in forks are revoked too.`}
      submit="Revoke"
      done="Revoked the grant"
      action={() => api(call)}
    />
  );
  return (
    <DialogButton
      variant="ghost"
      icon={Trash2}
      label={`Revoke ${secret} from ${api_key_name}`}
      dialog={dialog}
    />
  );
}
