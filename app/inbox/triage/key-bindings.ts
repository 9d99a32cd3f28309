import { flushSync } from "react-dom";
import { CAUSE_DISPLAY } from "@/components/evidence/causes";
import { isPageFocused, type Shortcut } from "@/components/ui/use-shortcuts";
import type { Cause } from "@/lib/diagnosis/diagnosis";
import type { DecisionActions } from "./decisions";
import type { TriageQueue } from "./queue";

export interface TriageController extends DecisionActions {
  queue: TriageQueue;
}

export interface KeyBinding extends Omit<Shortcut, "run"> {
  label: string;
  group: "Decide" | "Navigate" | "Correct";
  run(triage: TriageController): void;
}

export const CAUSE_KEYS: [key: string, cause: Cause][] = [
  ["1", "missing_context"],
  ["2", "mismatch"],
  ["3", "unsupported"],
  ["4", "instruction"],
  ["5", "route"],
  ["6", "error"],
  ["7", "undetermined"],
  ["0", "none"],
];

const findElement = (selector: string): HTMLElement | null => document.querySelector(selector);

/** Returns a handler that runs `action` once the selected answer is rendered. */
const createDeferredHandler =
  (action: () => void): KeyBinding["run"] =>
  ({ queue }) =>
    queue.enqueueAction(() => {
      // Queued key presses run back to back, before React has rendered the answer that they selected.
      flushSync(() => queue.setState({}));
      action();
    }, true);

/** Returns a handler that clicks the element of the first of `selectors` that matches. */
const createClickHandler = (...selectors: string[]): KeyBinding["run"] =>
  createDeferredHandler(() => selectors.map(findElement).find(Boolean)?.click());

/** Unlike the Corrections button, this never closes the fields: the next typed characters would trigger shortcuts. */
function focusCorrectionFields(): void {
  const field = findElement("[data-corrections] textarea");
  if (field) field.focus();
  else findElement("[data-correct]")?.click();
}

const createMoveHandler =
  (offset: number): KeyBinding["run"] =>
  ({ queue }) =>
    queue.enqueueAction(() => {
      const { index, items, cursor } = queue.getState();
      if (index + offset < items.length || cursor !== null) queue.select(index + offset);
    });

const KEY_BINDINGS: KeyBinding[] = [
  {
    key: "Enter",
    group: "Decide",
    label: "Confirm the cause on screen",
    // A control that was focused with Tab handles Enter itself.
    isEnabled: (context) => isPageFocused(context) && !context.target.closest("a:not([data-row]), button, summary"),
    run: ({ decide }) => decide(),
  },
  ...CAUSE_KEYS.map(([key, cause]): KeyBinding => ({
    key,
    group: "Decide",
    label: CAUSE_DISPLAY[cause].label,
    run: ({ decide }) => decide(cause),
  })),
  { key: "u", group: "Decide", label: "Undo", run: ({ undo }) => undo() },
  { key: "j", group: "Navigate", label: "Next answer", repeats: true, run: createMoveHandler(1) },
  { key: "k", group: "Navigate", label: "Previous answer", repeats: true, run: createMoveHandler(-1) },
  { key: "o", group: "Navigate", label: "Open the answer’s page", run: createClickHandler("[data-open]") },
  {
    key: "l",
    group: "Navigate",
    label: "Select the next claim",
    run: createClickHandler("[href='#chunks'][aria-current=true] ~ a", "[href='#chunks']"),
  },
  {
    key: "?",
    group: "Navigate",
    label: "Show keyboard shortcuts",
    isEnabled: ({ isTyping }) => !isTyping,
    run: () => findElement("#keys")?.togglePopover(),
  },
  { key: "n", group: "Correct", label: "Write a note", run: () => findElement("#note")?.focus() },
  { key: "f", group: "Correct", label: "Toggle the selected claim’s verdict", run: createClickHandler("[data-flip]") },
  {
    key: "c",
    group: "Correct",
    label: "Correct the answer, passage or route",
    run: createDeferredHandler(focusCorrectionFields),
  },
  { key: "g", group: "Correct", label: "Add to evals", run: createClickHandler("[data-case]") },
];

/**
 * Returns the inbox's key bindings, which also generate the help dialog. Without `canReview`, only the "Move" group.
 */
export function listKeyBindings(canReview: boolean): KeyBinding[] {
  return KEY_BINDINGS.filter(({ group }) => canReview || group === "Navigate");
}

/** Removes the focus from the active element if it matches `selector`. */
export function blurActiveElement(selector = "*"): void {
  const { activeElement } = document;
  if (activeElement instanceof HTMLElement && activeElement.matches(selector)) activeElement.blur();
}

/** Binds the listed keys to `triage`, and adds those that work inside a form field. */
export function buildShortcuts(triage: TriageController, canReview: boolean): Shortcut[] {
  const confirmKey: Pick<KeyBinding, "key" | "isEnabled" | "run"> = {
    key: "Mod+Enter",
    isEnabled: ({ target, isOverlayOpen }) => !isOverlayOpen && target.closest("[data-decision]") !== null,
    run: ({ decide }) => decide(),
  };
  return [
    { key: "Escape", isEnabled: ({ isTyping, isOverlayOpen }) => isTyping && !isOverlayOpen, run: blurActiveElement },
    ...[...listKeyBindings(canReview), confirmKey].map((key) => ({
      ...key,
      run: () => {
        blurActiveElement();
        key.run(triage);
      },
    })),
  ];
}
