"use client";

import { createContext, type ReactNode, type RefObject, use, useEffect, useMemo, useState } from "react";
import type { EvidenceFocus } from "./focus";

const FocusContext = createContext<{ focus: EvidenceFocus; setFocus: (focus: EvidenceFocus) => void }>({
  focus: {},
  setFocus: () => {},
});

export function FocusProvider({
  initialFocus,
  children,
}: {
  initialFocus: EvidenceFocus;
  children: ReactNode;
}): ReactNode {
  const [focus, setFocus] = useState(initialFocus);
  return <FocusContext value={useMemo(() => ({ focus, setFocus }), [focus])}>{children}</FocusContext>;
}

export function useFocus(): { focus: EvidenceFocus; setFocus: (focus: EvidenceFocus) => void } {
  return use(FocusContext);
}

/** Scrolls the pane to its highlighted element. `scrollIntoView` would also scroll the page. */
export function useScrollToFocus(paneRef: RefObject<HTMLElement | null>): void {
  const { focus } = useFocus();
  useEffect(() => {
    const container = paneRef.current;
    const target = container?.querySelector("mark") ?? container?.querySelector("[aria-current=true]");
    if (!container || !target) return;
    const containerRect = container.getBoundingClientRect();
    const { top, bottom, height } = target.getBoundingClientRect();
    if (top >= containerRect.top && bottom <= containerRect.bottom) return;
    container.scrollBy(0, top - containerRect.top - Math.max(0, (containerRect.height - height) / 2));
  }, [paneRef, focus]);
}

export function FocusButton({ focus, children }: { focus: EvidenceFocus; children: ReactNode }): ReactNode {
  const { setFocus } = useFocus();
  return (
    <button className="link" onClick={() => setFocus({ ...focus })}>
      {children}
    </button>
  );
}
