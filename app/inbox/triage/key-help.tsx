import type { ReactNode } from "react";
import { listKeyBindings } from "./key-bindings";

export function Kbd({ children }: { children: ReactNode }): ReactNode {
  return (
    <kbd className="inline-grid h-4.5 min-w-4.5 shrink-0 place-items-center rounded border border-current/25 px-1 font-mono text-[0.6875rem] leading-none font-medium">
      {children}
    </kbd>
  );
}

export function KeyHelp({ canReview }: { canReview: boolean }): ReactNode {
  const keys = listKeyBindings(canReview);
  return (
    <dialog
      id="keys"
      popover="auto"
      aria-label="Keyboard shortcuts"
      className="card m-auto w-xl max-w-[calc(100vw-1rem)] border-edge p-5 text-ink shadow-xl backdrop:bg-on-pale/40"
    >
      <div className={canReview ? "gap-8 sm:columns-2" : "-mb-4"}>
        {[...new Set(keys.map(({ group }) => group))].map((name) => (
          <section key={name} className="mb-4 break-inside-avoid">
            <h2 className="caption mb-1">{name}</h2>
            <dl>
              {keys
                .filter(({ group }) => group === name)
                .map(({ key, label }) => (
                  <div key={key} className="flex items-center justify-between gap-3 py-0.75">
                    <dt>{label}</dt>
                    <dd className="text-muted">
                      <Kbd>{key}</Kbd>
                    </dd>
                  </div>
                ))}
            </dl>
          </section>
        ))}
      </div>
      {canReview && (
        <p className="border-t pt-3 text-xs text-muted">
          A note and corrections are saved with your next decision. While you type, <Kbd>Esc</Kbd> leaves the field and{" "}
          <Kbd>Ctrl</Kbd> <Kbd>Enter</Kbd> confirms.
        </p>
      )}
    </dialog>
  );
}
