import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { usePages } from "@/components/api/queries";
import { api, hasStatus } from "@/components/api/request";
import { primitiveRequest, usePrimitive } from "@/components/primitive/context";
import { TypeIcon } from "@/components/primitive/types";
import { Button } from "@/components/ui/button";
import { Link } from "@/components/ui/link";
import { Loaded } from "@/components/ui/states";
import { Ago } from "@/components/ui/time";
import type { PrimitiveInfo } from "@/lib/primitives/schemas";

const FORKS_AT_ONCE = 12;
const MAX_ANCESTORS = 8;

/** Draws the trunk down a list of forks, and an elbow from it to each one. */
const BRANCH =
  "relative pt-2 pl-5 before:absolute before:top-0 before:left-0 before:h-6 before:w-5 before:rounded-bl-lg before:border-line-strong before:border-b before:border-l not-last:after:absolute not-last:after:inset-y-0 not-last:after:left-0 not-last:after:w-px not-last:after:bg-line-strong";

/** From the oldest ancestor that still exists and is in reach, down to the primitive itself. */
async function lineageOf(primitive: PrimitiveInfo): Promise<PrimitiveInfo[]> {
  const lineage = [primitive];
  while (lineage.length <= MAX_ANCESTORS) {
    const sourceId = lineage[0]?.forked_from?.id;
    if (!sourceId) break;
    try {
      lineage.unshift(await api<PrimitiveInfo>(primitiveRequest(sourceId)));
    } catch (error) {
      if (hasStatus(error, 404)) break;
      throw error;
    }
  }
  return lineage;
}

export function ForkTree(): ReactNode {
  const { primitive } = usePrimitive();
  const lineage = useQuery({
    queryKey: ["lineage", primitive.id, primitive.name],
    queryFn: () => lineageOf(primitive),
  });
  return (
    <Loaded query={lineage}>
      {([root = primitive, ...descent]) => (
        <>
          {root.forked_from && (
            <p className="mb-2 text-muted text-xs">Forked from {root.forked_from.name}</p>
          )}
          <Family node={root} descent={descent} isRoot />
        </>
      )}
    </Loaded>
  );
}

interface FamilyProps {
  node: PrimitiveInfo;
  /** The way from this node down to the open primitive, which is drawn even among many forks. */
  descent: PrimitiveInfo[];
  isRoot?: boolean;
}

function Family({ node, descent: [heir, ...rest], isRoot }: FamilyProps): ReactNode {
  const { primitive } = usePrimitive();
  const list = usePages<PrimitiveInfo>({
    path: "/v1/primitives",
    query: { forked_from: node.id, limit: FORKS_AT_ONCE },
  });
  const isHeirListed = !heir || list.items.some(({ id }) => id === heir.id);
  const forks = isHeirListed ? list.items : [...list.items, heir];
  return (
    <>
      <Link
        href={`/primitives/${node.id}/history`}
        aria-current={node.id === primitive.id}
        className="flex h-8 w-fit items-center gap-2 whitespace-nowrap rounded-md border border-line-strong px-2.5 hover:bg-hover aria-[current=true]:border-accent aria-[current=true]:bg-accent-soft"
      >
        <TypeIcon type={node.type} />
        <span className="font-medium">
          {node.group !== primitive.group && `${node.group} / `}
          {node.name}
        </span>
        <span className="text-muted text-xs">
          <Ago at={node.created_at} />
        </span>
      </Link>
      {forks.length > 0 && (
        <ul aria-label={`Forks of ${node.name}`} className="ml-4.5">
          {forks.map((fork) => (
            <li key={fork.id} className={BRANCH}>
              <Family node={fork} descent={fork.id === heir?.id ? rest : []} />
            </li>
          ))}
          {list.hasMore && (
            <li className={BRANCH}>
              <Button onClick={() => list.loadMore?.()}>More forks</Button>
            </li>
          )}
        </ul>
      )}
      {list.error && <p className="mt-2 text-danger">{list.error.message}</p>}
      {isRoot && !list.isPending && !list.error && forks.length === 0 && (
        <p className="mt-3 text-muted">
          No forks yet. A fork is an instant copy, for trying something without risk.
        </p>
      )}
    </>
  );
}
