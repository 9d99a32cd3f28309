"use client";

import { clsx } from "clsx";
import { type ComponentProps, type ReactNode, useState } from "react";

/** Opens below the button whose `popoverTarget` is `id`, or centred if the browser lacks anchor positioning. */
export function Popover({ className, children, ...props }: ComponentProps<"form"> & { id: string }): ReactNode {
  // Children mount on first open: a page can have dozens of popovers, and most are never opened.
  const [wasOpened, setOpened] = useState(false);
  return (
    <form
      onBeforeToggle={() => setOpened(true)}
      popover="auto"
      className={clsx(
        "card m-auto max-h-dvh max-w-[calc(100vw-1rem)] border-edge p-3 text-ink shadow-xl max-sm:backdrop:bg-on-pale/40",
        "sm:supports-[position-area:bottom]:mx-0 sm:supports-[position-area:bottom]:my-1.5 sm:[position-area:bottom_span-left] sm:[position-try-fallbacks:flip-inline]",
        className,
      )}
      {...props}
    >
      {wasOpened && children}
    </form>
  );
}
