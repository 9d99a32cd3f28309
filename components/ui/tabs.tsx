import type { ReactNode } from "react";
import { Link } from "./link";

interface Props {
  label?: string;
  tabs: { name: string; href: string }[];
  current: string;
}

/** The views of one section, for its title bar. */
export function Tabs({ label = "Views", tabs, current }: Props): ReactNode {
  return (
    <nav aria-label={label} className="flex gap-0.5 overflow-x-auto">
      {tabs.map(({ name, href }) => (
        <Link
          key={name}
          href={href}
          aria-current={name === current ? "page" : undefined}
          className="flex h-7 items-center rounded-md px-2 sm:px-2.5 font-medium whitespace-nowrap text-muted -outline-offset-2 hover:text-ink aria-[current]:bg-subtle aria-[current]:text-ink"
        >
          {name}
        </Link>
      ))}
    </nav>
  );
}
