"use client";

import { type ReactNode, useState } from "react";
import type { TracingLibrary } from "@/lib/server/operations/setup/libraries";
import { CodeBlock } from "./code-block";

export function LibraryPicker({ libraries }: { libraries: TracingLibrary[] }): ReactNode {
  const [selectedName, setSelectedName] = useState(libraries[0]?.name);
  return (
    <section aria-label="Settings to copy" className="card min-w-0">
      <fieldset className="p-4">
        <legend className="float-left mb-2 w-full font-semibold">Tracing library</legend>
        <div className="clear-left flex flex-wrap gap-1.5">
          {libraries.map(({ name }) => (
            <button
              key={name}
              aria-pressed={name === selectedName}
              onClick={() => setSelectedName(name)}
              className="button aria-pressed:border-accent aria-pressed:bg-accent aria-pressed:text-on-fill"
            >
              {name}
            </button>
          ))}
        </div>
      </fieldset>
      {libraries
        .find(({ name }) => name === selectedName)
        ?.snippets.map(({ title, hint, code }) => (
          <div key={title} className="border-t p-4">
            <h3 className="font-semibold">{title}</h3>
            <p className="mb-2 text-muted">{hint}</p>
            <CodeBlock code={code} label={title} />
          </div>
        ))}
    </section>
  );
}
