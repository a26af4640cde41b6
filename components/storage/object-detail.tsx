import { useQuery } from "@tanstack/react-query";
import { Ghost, Link2 } from "lucide-react";
import type { ReactNode } from "react";
import { queryKeyOf } from "@/components/api/queries";
import { api } from "@/components/api/request";
import { ContentHeader } from "@/components/content/content-header";
import { ContentView } from "@/components/content/content-view";
import { deleteItem } from "@/components/content/delete-item";
import { readExcerpt } from "@/components/content/excerpt";
import { usePrimitive } from "@/components/primitive/context";
import { DialogButton } from "@/components/ui/dialog";
import { Menu } from "@/components/ui/menu";
import { Empty, Loaded } from "@/components/ui/states";
import type { ObjectInfo } from "@/lib/types/storage/schemas";
import { useObjectCalls } from "./requests";
import { SignDialog } from "./sign-dialog";

interface Props {
  name: string;
  onDeleted: () => void;
}

export function ObjectDetail({ name, onDeleted }: Props): ReactNode {
  const { object, find } = useObjectCalls();
  const request = object(name);
  const query = useQuery({
    queryKey: queryKeyOf(request),
    async queryFn({ signal }) {
      const info = await find(name, signal);
      return info && { info, excerpt: await readExcerpt(request, info.size, signal) };
    },
  });
  return (
    <Loaded query={query}>
      {(found) =>
        found ? (
          <>
            <Header info={found.info} onDeleted={onDeleted} />
            <ContentView path={name} request={request} {...found} />
          </>
        ) : (
          <Empty icon={Ghost} title="No such object">
            <code>{name}</code> was deleted, or was never uploaded.
          </Empty>
        )
      }
    </Loaded>
  );
}

function Header({ info, onDeleted }: { info: ObjectInfo; onDeleted: () => void }): ReactNode {
  const { snapshot } = usePrimitive();
  const { can } = usePrimitive();
  const { key, etag, metadata } = info;
  const request = useObjectCalls().object(key);
  const canDelete = can("storage_delete");
  const remove = (): Promise<void> =>
    api({ ...request, method: "DELETE", headers: { "If-Match": etag } }).then(onDeleted);
  return (
    <ContentHeader
      path={key}
      request={request}
      info={info}
      facts={Object.fromEntries(
        Object.entries(metadata).map(([name, value]) => [`x-meta-${name}`, value]),
      )}
      canWrite={can("storage_write")}
      canDelete={canDelete}
    >
      {!snapshot && (
        <DialogButton
          variant="ghost"
          icon={Link2}
          label="Create a signed link"
          dialog={<SignDialog name={key} method="GET" />}
        />
      )}
      <Menu
        label="Actions for this object"
        items={[canDelete && deleteItem("object", key, remove)]}
      />
    </ContentHeader>
  );
}
