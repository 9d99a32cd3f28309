import type { SyntaxNode } from "@lezer/common";
import { decodeString } from "micromark-util-decode-string";
import type { Range } from "@/lib/shared/text/range";

export type InlineStyle = "strong" | "emphasis" | "strikethrough" | "code" | "link";

/** A range of the source that is displayed in one style. The syntax between runs is not displayed. */
export interface TextRun extends Range {
  styles: InlineStyle[];
  /** Displayed in place of the range, for an escape, an entity or a line break. */
  replacement?: string;
  /** The target of a link or an image. */
  url?: string;
}

const STYLE_BY_NODE: Record<string, InlineStyle> = {
  StrongEmphasis: "strong",
  Emphasis: "emphasis",
  Strikethrough: "strikethrough",
  InlineCode: "code",
};
const SYNTAX_NODES = new Set(["EmphasisMark", "StrikethroughMark", "CodeMark", "HeaderMark", "QuoteMark"]);

type RunFormat = Pick<TextRun, "styles" | "url">;

function* listChildRuns(text: string, parent: SyntaxNode, range: Range, format: RunFormat): Generator<TextRun> {
  let offset = range.start;
  for (let child = parent.firstChild; child; child = child.nextSibling) {
    if (child.from < range.start || child.to > range.end) continue;
    yield { start: offset, end: child.from, ...format };
    yield* listNodeRuns(text, child, format);
    offset = child.to;
  }
  yield { start: offset, end: range.end, ...format };
}

function* listNodeRuns(text: string, node: SyntaxNode, format: RunFormat): Generator<TextRun> {
  const { name, from: start, to: end } = node;
  if (SYNTAX_NODES.has(name)) return;
  const source = text.slice(start, end);
  const [labelStart, labelEnd, urlStart] = name === "Link" || name === "Image" ? node.getChildren("LinkMark") : [];
  // Brackets with no target, such as the citation "[1]", stay as they are.
  if (labelStart && labelEnd && urlStart && labelStart.to < labelEnd.from) {
    const urlNode = node.getChildren("URL").find(({ from }) => from >= urlStart.to);
    const linkFormat = {
      styles: [...format.styles, "link" as const],
      url: text.slice(urlNode?.from, urlNode?.to ?? 0),
    };
    yield* listChildRuns(text, node, { start: labelStart.to, end: labelEnd.from }, linkFormat);
  } else if (name === "Escape" || name === "Entity") yield { start, end, ...format, replacement: decodeString(source) };
  else if (name === "HardBreak" || (name === "HTMLTag" && /^<br ?\/?>$/i.test(source)))
    yield { start, end, ...format, replacement: "\n" };
  else {
    const style = STYLE_BY_NODE[name];
    yield* listChildRuns(
      text,
      node,
      { start, end },
      style ? { ...format, styles: [...new Set([...format.styles, style])] } : format,
    );
  }
}

/** A table cell escapes "|" even inside code, where the parser sees no escape. */
function omitPipeEscapes(text: string, run: TextRun): TextRun[] {
  if (!run.styles.includes("code")) return [run];
  let start = run.start;
  return text
    .slice(run.start, run.end)
    .split(/\\(?=\|)/)
    .map(({ length }) => {
      const part = { ...run, start, end: start + length };
      start = part.end + 1;
      return part;
    });
}

/** Lists the displayed runs of a paragraph, heading or table cell of `text`, in source order. */
export function listInlineRuns(text: string, node: SyntaxNode): TextRun[] {
  const runs = [...listNodeRuns(text, node, { styles: [] })];
  const displayedRuns = node.name === "TableCell" ? runs.flatMap((run) => omitPipeEscapes(text, run)) : runs;
  return displayedRuns.filter(({ start, end }) => start < end);
}
