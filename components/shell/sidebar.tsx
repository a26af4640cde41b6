import { Box, Pause, Search } from "lucide-react";
import { useParams, usePathname } from "next/navigation";
import type { ReactNode } from "react";
import { type Page, useApi } from "@/components/api/queries";
import { useSession } from "@/components/api/session";
import { TypeIcon } from "@/components/primitive/types";
import { usePrimitiveInfo } from "@/components/primitive/use-primitive-info";
import { Button } from "@/components/ui/button";
import { Link } from "@/components/ui/link";
import { shortcutLabel } from "@/components/ui/shortcut";
import type { PrimitiveInfo } from "@/lib/primitives/schemas";
import type { GroupInfo } from "@/lib/workspace/schemas";
import { AccountMenu } from "./account-menu";
import { Logo } from "./logo";
import { pagesFor } from "./pages";

/** The sidebar lists this many; the palette and the full pages reach the rest. */
const LISTED = 30;

export function Sidebar({ onSearch }: { onSearch?: () => void }): ReactNode {
  const { me } = useSession();
  const { id, name } = useParams<{ id?: string; name?: string }>();
  const pathname = usePathname();
  const primitive = usePrimitiveInfo(id);
  const group = me.group ?? name ?? primitive.data?.group;
  return (
    <div className="flex h-full flex-col gap-3 p-2 pt-4">
      <Link href="/" className="w-fit rounded-md px-2 py-1.5">
        <Logo />
      </Link>
      {onSearch && (
        <Button
          icon={Search}
          onClick={onSearch}
          className="border-line px-2 font-normal text-muted"
        >
          Search
          <kbd className="ml-auto font-sans text-xs">{shortcutLabel("k")}</kbd>
        </Button>
      )}
      <nav aria-label="Main" className="grid grid-cols-1 gap-px">
        {pagesFor(me).map(({ name, href, icon: Icon }) => (
          <Item key={href} href={href} icon={<Icon />} isCurrent={href === pathname}>
            {name}
          </Item>
        ))}
      </nav>
      <div className="-mx-2 min-h-0 flex-1 overflow-y-auto px-2">
        {group ? <GroupContents group={group} openId={id} /> : !primitive.isLoading && <Groups />}
      </div>
      <AccountMenu />
    </div>
  );
}

function Groups(): ReactNode {
  const { data } = useApi<Page<GroupInfo>>({ path: "/v1/groups", query: { limit: LISTED } });
  return (
    <Section title="Groups" moreHref={data?.next_cursor && "/groups"}>
      {data?.data.map(({ name, primitives }) => (
        <Item key={name} href={`/groups/${name}`} icon={<Box />} end={primitives}>
          {name}
        </Item>
      ))}
    </Section>
  );
}

function GroupContents({ group, openId }: { group: string; openId?: string }): ReactNode {
  const query = { group, limit: LISTED };
  const { data } = useApi<Page<PrimitiveInfo>>({ path: "/v1/primitives", query });
  return (
    <Section title={`In ${group}`} moreHref={data?.next_cursor && `/groups/${group}`}>
      {data?.data.map(({ id, type, name, paused }) => (
        <Item
          key={id}
          href={`/primitives/${id}`}
          icon={<TypeIcon type={type} />}
          isCurrent={id === openId}
          end={paused && <Pause aria-label="paused" className="size-3.5 text-warning" />}
        >
          {name}
        </Item>
      ))}
    </Section>
  );
}

interface SectionProps {
  title: string;
  moreHref?: string | null;
  children?: ReactNode[];
}

function Section({ title, moreHref, children }: SectionProps): ReactNode {
  if (!children?.length) return null;
  return (
    <nav aria-label={title} className="grid grid-cols-1 gap-px">
      <p className="truncate px-2 py-1.5 font-medium text-muted text-xs">{title}</p>
      {children}
      {moreHref && <Item href={moreHref}>Show all…</Item>}
    </nav>
  );
}

interface ItemProps {
  href: string;
  icon?: ReactNode;
  end?: ReactNode;
  isCurrent?: boolean;
  children: string;
}

function Item({ href, icon, end, isCurrent, children }: ItemProps): ReactNode {
  return (
    <Link
      href={href}
      aria-current={isCurrent ? "page" : undefined}
      className="flex h-7.5 items-center gap-2 rounded-md px-2 text-muted -outline-offset-2 hover:bg-hover hover:text-ink aria-[current]:bg-hover aria-[current]:font-medium aria-[current]:text-ink"
    >
      {icon}
      <span className="flex-1 truncate">{children}</span>
      <span className="text-xs tabular-nums">{end}</span>
    </Link>
  );
}
