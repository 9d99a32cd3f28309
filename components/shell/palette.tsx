"use client";

import { Search } from "lucide-react";
import { type ReactNode, useCallback, useEffect, useRef, useState } from "react";
import { useShortcuts } from "../ui/use-shortcuts";
import { MAX_SEARCH_LENGTH, PaletteSearch, type PaletteDestination } from "./palette-search";

interface Props {
  project: string | undefined;
  destinations: PaletteDestination[];
}

/** Ctrl+K, Cmd+K or a paste outside any field: go to a page, a project or an answer. */
export function Palette({ project, destinations }: Props): ReactNode {
  const dialogRef = useRef<HTMLDialogElement>(null);
  const [text, setText] = useState("");
  const openPalette = useCallback((initialText = ""): void => {
    setText(initialText);
    dialogRef.current?.showModal();
  }, []);

  useShortcuts([
    {
      key: "Mod+k",
      isEnabled: () => true,
      run: () => (dialogRef.current?.open ? dialogRef.current.close() : openPalette()),
    },
  ]);

  useEffect(() => {
    const onPaste = (event: ClipboardEvent): void => {
      const pasted = event.clipboardData?.getData("text").trim();
      if (!pasted || document.activeElement?.matches("input, textarea")) return;
      event.preventDefault();
      openPalette(pasted.slice(0, MAX_SEARCH_LENGTH));
    };
    document.addEventListener("paste", onPaste);
    return () => document.removeEventListener("paste", onPaste);
  }, [openPalette]);

  return (
    <>
      <button
        type="button"
        aria-keyshortcuts="Control+K Meta+K"
        className="flex h-8 shrink-0 items-center gap-2.5 rounded-md px-2 font-medium text-muted hover:bg-subtle hover:text-ink"
        onClick={() => openPalette()}
      >
        <Search size={15} /> <span className="max-lg:sr-only">Search…</span>
        <kbd className="ml-auto font-sans text-xs font-normal max-lg:hidden">Ctrl K</kbd>
      </button>
      <dialog
        ref={dialogRef}
        closedby="any"
        aria-label="Go to"
        className="card mx-auto mt-[12dvh] w-2xl max-w-[calc(100vw-1rem)] border-edge text-ink shadow-xl backdrop:bg-on-pale/40"
        onClose={(event) => event.currentTarget.open || setText("")}
      >
        <PaletteSearch
          project={project}
          destinations={destinations}
          text={text}
          onTextChange={setText}
          onNavigate={() => dialogRef.current?.close()}
        />
      </dialog>
    </>
  );
}
