import { KeyRound, Pencil, Undo2 } from "lucide-react";
import type { ReactNode } from "react";
import { type Page, useAction, useItem } from "@/components/api/queries";
import { api, encodeSegment } from "@/components/api/request";
import { DeleteDialog } from "@/components/item/delete-dialog";
import { ItemHeader } from "@/components/item/item-header";
import { Missing } from "@/components/item/placeholders";
import { usePrimitive } from "@/components/primitive/context";
import { Button } from "@/components/ui/button";
import { DialogButton } from "@/components/ui/dialog";
import { Facts } from "@/components/ui/facts";
import { Card, PageBody } from "@/components/ui/layout";
import { Loaded } from "@/components/ui/states";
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
  const query = useItem<Page<SecretInfo>>(call, { enabled: can("vault_list") });
  // A key that may read but not list still gets the current value.
  if (!can("vault_list")) return <Secret {...props} versions={[]} />;
  return (
    <Loaded query={query}>
      {(page) =>
        page ? (
          <Secret {...props} versions={page.data} />
        ) : (
          <Missing noun="secret" name={props.name} />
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
      <Header {...props} current={current} />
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

function Header({ name, current, onDeleted }: Props & { current?: SecretInfo }): ReactNode {
  const { can, isAccount, snapshot } = usePrimitive();
  const call = useSecretCalls().secret(name);
  const canWrite = can("vault_write");
  const if_version = current?.version;
  const remove = (): Promise<void> =>
    api({ ...call, method: "DELETE", query: { if_version } }).then(onDeleted);
  return (
    <ItemHeader
      noun="secret"
      name={name}
      actions={
        <>
          {" "}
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
        </>
      }
      calls={{
        "Read this secret": call,
        "Store a new value": canWrite && {
          ...call,
          method: "PUT",
          body: { value: "new value", if_version },
        },
      }}
      deleteDialog={
        canWrite && (
          <DeleteDialog
            noun="secret"
            name={name}
            loss="All its versions will be lost. Snapshots and forks keep theirs."
            action={remove}
          />
        )
      }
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
  );
}
