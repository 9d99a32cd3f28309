"use client";

import { Check, Copy, X } from "lucide-react";
import { type ReactNode, useState } from "react";

/** Uses `execCommand`, because `navigator.clipboard` is undefined over plain HTTP, such as on a LAN. */
function copyToClipboard(text: string): boolean {
  const handleCopy = (event: ClipboardEvent): void => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
  };
  document.addEventListener("copy", handleCopy);
  const copied = document.execCommand("copy");
  document.removeEventListener("copy", handleCopy);
  return copied;
}

export function CopyButton({ text, label, labelled }: { text: string; label: string; labelled?: boolean }): ReactNode {
  const [result, setResult] = useState<"Copied" | "Could not copy" | null>(null);
  const Icon = result === null ? Copy : result === "Copied" ? Check : X;
  return (
    <button
      aria-label={label}
      title={label}
      className={
        labelled
          ? "button"
          : "inline-flex h-6 shrink-0 items-center gap-1 rounded px-1.5 text-xs text-muted hover:bg-subtle hover:text-ink"
      }
      onClick={() => {
        setResult(copyToClipboard(text) ? "Copied" : "Could not copy");
        setTimeout(() => setResult(null), 2000);
      }}
    >
      <Icon size={13} />
      <output className="empty:hidden">{result ?? (labelled && label)}</output>
    </button>
  );
}
