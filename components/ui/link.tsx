import NextLink from "next/link";
import type { ComponentProps, ReactNode } from "react";

/** A link without prefetching: a page has hundreds, and every live update would prefetch them all again. */
export function Link(props: ComponentProps<typeof NextLink>): ReactNode {
  return <NextLink prefetch={false} {...props} />;
}
