"use client";

import { Trash2 } from "lucide-react";
import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { useRequest } from "@/components/api/use-request";
import type { TeamRule } from "@/lib/pipeline/traces/rules-setting";
import { buildHref } from "@/lib/shared/text/build-href";

/** `checks[i]` describes the automatic checks of `rules[i]`, and is empty if there are none. */
export function RulesForm({
  project,
  rules,
  checks,
}: {
  project: string;
  rules: TeamRule[];
  checks: string[];
}): ReactNode {
  const router = useRouter();
  const { send, pending, error } = useRequest();
  const saveRules = (nextRules: object[], form?: HTMLFormElement): void =>
    send("PUT", buildHref("/api/v1/settings/rules", { project }), { rules: nextRules, expected: { rules } }, () => {
      form?.reset();
      router.refresh();
    });
  return (
    <>
      {rules.map(({ text, route, promptVersion }, index) => (
        <div key={index} className="flex items-start justify-between gap-3 border-b pb-3">
          <div className="min-w-0">
            <p dir="auto" className="verbatim">
              {text}
            </p>
            <p className="text-xs text-muted wrap-anywhere">
              {route ? `Route ${route}` : "Every route"} · {promptVersion ? `Prompt ${promptVersion}` : "Every prompt"}{" "}
              · {checks[index] ? `Checked for ${checks[index]}` : "Only the LLM judge can check this"}
            </p>
          </div>
          <button
            type="button"
            className="button"
            aria-label={`Remove the rule ${text}`}
            disabled={pending}
            onClick={() => saveRules(rules.toSpliced(index, 1))}
          >
            <Trash2 size={14} />
          </button>
        </div>
      ))}
      <form
        className="grid items-end gap-2 sm:grid-cols-[1fr_8rem_8rem_auto]"
        onSubmit={(event) => {
          event.preventDefault();
          saveRules([...rules, Object.fromEntries(new FormData(event.currentTarget))], event.currentTarget);
        }}
      >
        <label>
          <span className="caption">New rule</span>
          <input
            name="text"
            required
            maxLength={400}
            placeholder='Never say "guaranteed".'
            className="field block w-full"
          />
        </label>
        <label>
          <span className="caption">Route</span>
          <input name="route" placeholder="Any" className="field block w-full" />
        </label>
        <label>
          <span className="caption">Prompt version</span>
          <input name="promptVersion" placeholder="Any" className="field block w-full" />
        </label>
        <button className="button h-7.5" disabled={pending}>
          Add
        </button>
      </form>
      <output className="block text-bad empty:hidden">{error && `Not saved. ${error}`}</output>
    </>
  );
}
