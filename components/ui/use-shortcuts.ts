import { useEffectEvent, useLayoutEffect } from "react";

interface KeyContext {
  target: Element;
  /** True if the focus is in a form field. */
  isTyping: boolean;
  /** True if a popover or dialog is open. */
  isOverlayOpen: boolean;
}

export interface Shortcut {
  /** A `KeyboardEvent.key`, with letters in lower case. The prefix `Mod+` requires Ctrl or Cmd. */
  key: string;
  /** Whether holding the key down repeats `run`. */
  repeats?: boolean;
  /** Defaults to `isPageFocused`. */
  isEnabled?: (context: KeyContext) => boolean;
  run: () => void;
}

export function isPageFocused({ isTyping, isOverlayOpen }: KeyContext): boolean {
  return !isTyping && !isOverlayOpen;
}

/** Chrome's autofill dispatches `keydown` events that have no `key`. */
function formatKey({ key = "", ctrlKey, metaKey, shiftKey }: Partial<KeyboardEvent>): string {
  const prefix = ctrlKey || metaKey ? (shiftKey ? "Mod+Shift+" : "Mod+") : "";
  return prefix + (key.length === 1 ? key.toLowerCase() : key);
}

/** Registers keyboard shortcuts on the document while the component is mounted. */
export function useShortcuts(shortcuts: Shortcut[]): void {
  const handleKeyDown = useEffectEvent((event: KeyboardEvent) => {
    if (event.defaultPrevented) return;
    // Safari fires `compositionend` before the `keydown` that ended the composition, which has `keyCode` 229.
    if (event.isComposing || event.keyCode === 229 || event.altKey) return;
    const shortcut = shortcuts.find(({ key }) => key === formatKey(event));
    if (!shortcut) return;
    const { isEnabled = isPageFocused, repeats, run } = shortcut;
    const target = event.target as Element;
    const isTyping = target.matches("input, textarea, select");
    const isOverlayOpen = document.querySelector(":popover-open, dialog[open]") !== null;
    if (!isEnabled({ target, isTyping, isOverlayOpen })) return;
    event.preventDefault();
    if (repeats || !event.repeat) run();
  });
  // A layout effect, so that a key pressed right after a navigation acts on the new page.
  useLayoutEffect(() => {
    document.addEventListener("keydown", handleKeyDown);
    return () => document.removeEventListener("keydown", handleKeyDown);
  }, []);
}
