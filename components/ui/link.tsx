import NextLink from "next/link";
import type { ComponentProps, ReactNode } from "react";

/** Never prefetches: scrolling a long list would send a request for every row. */
export function Link(props: ComponentProps<typeof NextLink>): ReactNode {
  return <NextLink prefetch={false} {...props} />;
}
