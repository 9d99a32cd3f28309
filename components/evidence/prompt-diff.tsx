import { clsx } from "clsx";
import { diffWordsWithSpace } from "diff";
import type { ReactNode } from "react";
import type { PromptLine } from "@/lib/features/releases/differences-response";

const DIFF_STYLES = {
  same: { sign: "", row: "text-muted", word: "" },
  added: { sign: "+", row: "bg-good-soft", word: "bg-good/25" },
  removed: { sign: "−", row: "bg-bad-soft", word: "bg-bad/25" },
};
/** The number of unchanged sentences shown on each side of a change. */
const CONTEXT_LINE_COUNT = 3;

/**
 * Renders `line` and highlights the words that differ from `other`, the sentence that it replaced or that replaced it.
 */
function WordDiff({ line, other }: { line: PromptLine; other: PromptLine | undefined }): ReactNode {
  const isPair = other && other.change !== "same" && other.change !== line.change;
  const parts = isPair ? diffWordsWithSpace(other.text, line.text).filter(({ removed }) => !removed) : [];
  const unchangedText = parts.flatMap(({ added, value }) => (added ? [] : value)).join("");
  if (unchangedText.length <= line.text.length / 2) return line.text;
  return parts.map(({ added, value }, index) => (
    <span key={index} className={clsx(added && ["rounded-sm font-medium", DIFF_STYLES[line.change].word])}>
      {value}
    </span>
  ));
}

export function PromptDiff({ lines }: { lines: PromptLine[] }): ReactNode {
  const isVisible = (index: number): boolean =>
    lines
      .slice(Math.max(0, index - CONTEXT_LINE_COUNT), index + CONTEXT_LINE_COUNT + 1)
      .some(({ change }) => change !== "same");
  return (
    <ol aria-label="Prompt diff" className="py-1.5">
      {lines.map((line, index) => {
        if (!isVisible(index) && index > 0 && !isVisible(index - 1)) return null;
        const { sign, row } = DIFF_STYLES[line.change];
        const Text = ({ same: "span", added: "ins", removed: "del" } as const)[line.change];
        return (
          <li key={index} className={clsx("grid grid-cols-[1.25rem_1fr] px-4 py-0.5", row)}>
            <span className="font-semibold select-none">{sign}</span>
            <Text dir="auto" className="verbatim no-underline">
              {!isVisible(index) ? (
                "…"
              ) : line.change === "same" ? (
                line.text
              ) : (
                <WordDiff line={line} other={lines[index + (line.change === "added" ? -1 : 1)]} />
              )}
            </Text>
          </li>
        );
      })}
    </ol>
  );
}
