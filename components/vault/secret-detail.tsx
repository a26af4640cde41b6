import { useQuery } from "@tanstack/react-query";
import { Ghost, KeyRound, Pencil, Trash2, Undo2 } from "lucide-react";
import type { ReactNode } from "react";
import { type Page, queryKeyOf, useAction } from "@/components/api/queries";
import { api, encodeSegment, orMissing } from "@/components/api/request";
import { usePrimitive } from "@/components/primitive/context";
import { Button } from "@/components/ui/button";
import { CurlButton } from "@/components/ui/curl";
import { DialogButton } from "@/components/ui/dialog";
import { ConfirmDialog } from "@/components/ui/form-dialog";
import { ItemHeader } from "@/components/ui/item-header";
import { Card, Facts, PageBody } from "@/components/ui/layout";
import { Names } from "@/components/ui/names";
import { Empty, Loaded } from "@/components/ui/states";
import { Ago } from "@/components/ui/time";
import { SECRET_VERSIONS_KEPT } from "@/lib/core/limits";
import type { SecretInfo } from "@/lib/types/vault/schemas";
import { GrantDialog } from "./grant-dialog";
import { MaskedValue } from "./masked-value";
import { useSecretCalls } from "./requests";
import { SecretDialog } from "./secret-dialog";

interface Props {
  name: string;
  onDeleted: () => void;
}

export function SecretDetail(props: Props): ReactNode {
  const { request, can } = usePrimitive();
  const call = request(`/versions/${encodeSegment(props.name)}`);
  const query = useQuery({
    queryKey: queryKeyOf(call),
    queryFn: ({ signal }) => orMissing(api<Page<SecretInfo>>(call, signal)),
    enabled: can("vault_list"),
  });
  // A key that may read but not list still gets the current value.
  if (!can("vault_list")) return <Secret {...props} versions={[]} />;
  return (
    <Loaded query={query}>
      {(page) =>
        page ? (
          <Secret {...props} versions={page.data} />
        ) : (
          <Empty icon={Ghost} title="No such secret">
            <code>{props.name}</code> was deleted, or was never stored.
          </Empty>
        )
      }
    </Loaded>
  );
}

function Secret({ versions, ...props }: Props & { versions: SecretInfo[] }): ReactNode {
  const { name } = props;
  const [current, ...earlier] = versions;
  return (
    <>
      <ItemHeader
        name={name}
        copyLabel="Copy the secret's name"
        actions={<Actions {...props} current={current} />}
      >
        {current && (
          <Facts
            items={{
              Version: current.version,
              Updated: <Ago at={current.updated_at} />,
              Created: <Ago at={current.created_at} />,
            }}
          />
        )}
      </ItemHeader>
      <PageBody className="md:p-4">
        {current?.description && <p className="wrap-anywhere">{current.description}</p>}
        <Card title="Value" description="Each reveal or copy is recorded in the audit log.">
          <MaskedValue
            key={current?.version}
            name={name}
            version={current?.version}
            label="the value"
          />
        </Card>
        {current && earlier.length > 0 && (
          <Card
            title="Earlier versions"
            description={`A secret keeps its last ${SECRET_VERSIONS_KEPT} versions.`}
          >
            <ul className="grid grid-cols-1 gap-2">
              {earlier.map((info) => (
                <EarlierVersion key={info.version} info={info} current={current} />
              ))}
            </ul>
          </Card>
        )}
      </PageBody>
    </>
  );
}

function EarlierVersion({ info, current }: { info: SecretInfo; current: SecretInfo }): ReactNode {
  const { can } = usePrimitive();
  const { readValue, write } = useSecretCalls();
  const { name, version, updated_at } = info;
  const revert = useAction(
    async () => write(name, { value: await readValue(name, version), if_version: current.version }),
    { done: `The value of version ${version} is current again` },
  );
  return (
    <li className="grid grid-cols-[5.5rem_minmax(0,1fr)_auto] items-start gap-2">
      <div className="grid pt-0.5">
        <span className="font-medium">Version {version}</span>
        <span className="text-muted text-xs">
          <Ago at={updated_at} />
        </span>
      </div>
      <MaskedValue name={name} version={version} label={`version ${version}`} />
      {can("vault_read", "vault_write") && (
        <Button
          variant="ghost"
          icon={Undo2}
          label={`Make version ${version} current`}
          busy={revert.isPending}
          onClick={() => revert.mutate()}
          className="mt-1"
        />
      )}
    </li>
  );
}

function Actions({ name, current, onDeleted }: Props & { current?: SecretInfo }): ReactNode {
  const { can, isAccount, snapshot } = usePrimitive();
  const call = useSecretCalls().secret(name);
  const canWrite = can("vault_write");
  const if_version = current?.version;
  const confirmDelete = (
    <ConfirmDialog
      title="Delete this secret?"
      description="All its versions will be lost. Snapshots and forks keep theirs."
      submit="Delete"
      done="Secret deleted"
      action={() => api({ ...call, method: "DELETE", query: { if_version } }).then(onDeleted)}
    >
      <Names names={[name]} />
    </ConfirmDialog>
  );
  return (
    <>
      {canWrite && current && (
        <DialogButton variant="ghost" icon={Pencil} dialog={<SecretDialog current={current} />}>
          Edit
        </DialogButton>
      )}
      {isAccount && !snapshot && (
        <DialogButton
          variant="ghost"
          icon={KeyRound}
          label="Grant access"
          dialog={<GrantDialog secret={name} />}
        />
      )}
      <CurlButton
        label="Show the secret as curl"
        calls={{
          "Read this secret": call,
          "Store a new value": canWrite && {
            ...call,
            method: "PUT",
            body: { value: "new value", if_version },
          },
        }}
      />
      {canWrite && (
        <DialogButton variant="ghost" icon={Trash2} label="Delete secret" dialog={confirmDelete} />
      )}
    </>
  );
}
