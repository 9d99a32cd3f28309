import { quoteText } from "@/lib/diagnosis/wording";
import type { PromptLine, ReleaseFact, DocumentShift } from "./differences-response";
import { formatList } from "./wording";
import { PROMPT_VERSION_FACT } from "./facts";

const SHIFT_LABELS = { gone: "No longer retrieved", new: "Newly retrieved", more: "In the prompt more often" };

function formatTruncatedList(items: string[], limit: number, maxItemLength: number): string {
  const quotedItems = items.slice(0, limit).map((item) => quoteText(item, maxItemLength));
  return formatList(items.length > limit ? [...quotedItems, `${items.length - limit} more`] : quotedItems);
}

export function describeChanges(differences: {
  facts: ReleaseFact[];
  prompt: PromptLine[];
  documents: DocumentShift[];
}): string[] {
  const prompt = (["added", "removed"] as const).flatMap((change) => {
    const texts = differences.prompt.flatMap((line) =>
      line.change === change ? line.text.replace(/^[-*•]\s+/, "") : [],
    );
    return texts.length
      ? `${change === "added" ? "Added to" : "Removed from"} the prompt: ${formatTruncatedList(texts, 2, 120)}`
      : [];
  });
  const documents = Object.entries(SHIFT_LABELS).flatMap(([shift, label]) => {
    const names = differences.documents.flatMap((document) => (document.shift === shift ? document.name : []));
    return names.length ? `${label}: ${formatTruncatedList(names, 3, 60)}` : [];
  });
  const describeFacts = (kind: ReleaseFact["kind"]): string[] =>
    differences.facts
      .filter((fact) => fact.changed && fact.kind === kind && !(prompt.length && fact.name === PROMPT_VERSION_FACT))
      .slice(0, 4)
      .map(({ name, baseline, candidate }) => `${name} went from ${baseline} to ${candidate}`);
  return [...prompt, ...describeFacts("setting"), ...documents, ...describeFacts("traffic")].map((text) =>
    /[.!?]”$/.test(text) ? text : `${text}.`,
  );
}
