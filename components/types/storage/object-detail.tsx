import { useQuery } from "@tanstack/react-query";
import { Link2 } from "lucide-react";
import type { ReactNode } from "react";
import { queryKeyOf } from "@/components/api/queries";
import { api } from "@/components/api/request";
import { ContentHeader } from "@/components/content/content-header";
import { ContentView } from "@/components/content/content-view";
import { readExcerpt } from "@/components/content/excerpt";
import { DeleteDialog } from "@/components/item/delete-dialog";
import { Missing } from "@/components/item/placeholders";
import { usePrimitive } from "@/components/primitive/context";
import { DialogButton } from "@/components/ui/dialog";
import { Loaded } from "@/components/ui/states";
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
          <Missing noun="object" name={name} />
        )
      }
    </Loaded>
  );
}

function Header({ info, onDeleted }: { info: ObjectInfo; onDeleted: () => void }): ReactNode {
  const { can, snapshot } = usePrimitive();
  const { key, etag, metadata } = info;
  const request = useObjectCalls().object(key);

  const remove = (): Promise<void> =>
    api({ ...request, method: "DELETE", headers: { "If-Match": etag } }).then(onDeleted);
  return (
    <ContentHeader
      noun="object"
      path={key}
      request={request}
      info={info}
      facts={Object.fromEntries(
        Object.entries(metadata).map(([name, value]) => [`x-meta-${name}`, value]),
      )}
      canWrite={can("storage_write")}
      deleteDialog={
        can("storage_delete") && <DeleteDialog noun="object" name={key} action={remove} />
      }
    >
      {!snapshot && (
        <DialogButton
          variant="ghost"
          icon={Link2}
          label="Create a signed link"
          dialog={<SignDialog name={key} method="GET" />}
        />
      )}
    </ContentHeader>
  );
}
