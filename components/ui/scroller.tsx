import { clsx } from "clsx";
import type { ComponentProps, ReactNode } from "react";

/** A scrollable region that is focusable, so that it also scrolls by keyboard. */
export function Scroller({ label, className, ...props }: { label: string } & ComponentProps<"section">): ReactNode {
  return (
    <section
      aria-label={label}
      // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- Safari scrolls only what can take focus.
      tabIndex={0}
      className={clsx("relative overflow-auto -outline-offset-2", className)}
      {...props}
    />
  );
}
