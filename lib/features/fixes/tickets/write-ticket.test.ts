import * as fc from "fast-check";
import { expect, test } from "vitest";
import { createTestAnswer } from "@/lib/diagnosis/test-answer";
import { buildAnswerView } from "@/lib/pipeline/views/answer-view";
import { buildAnswerTicket, formatTicketMarkdown } from "./write-ticket";

/** Returns the text that a renderer interprets as markup, by CommonMark's rules for fences and code spans. */
function listLinesOutsideCode(markdown) {
  let fence = 0;
  return markdown.split(/\r\n?|\n/).flatMap((line) => {
    const [, ticks = "", rest] = /^ {0,3}(`{3,})([^`]*)$/.exec(line) ?? [];
    if (!fence && !ticks) return line.replace(/(?<!`)(`+)(?!`).*?(?<!`)\1(?!`)/g, "");
    if (!fence) fence = ticks.length;
    else if (ticks.length >= fence && !rest.trim()) fence = 0;
    return [];
  });
}

test("users' text is only ever inside code", async () => {
  const piece = fc.constantFrom("`", "```", "\n", "\r", " ", "~~~", "@team", "![team](x)", "<img src=team>", ")>");
  const texts = fc.array(piece, { minLength: 1 }).map((pieces) => `${pieces.join("")}team`);
  await fc.assert(
    fc.property(texts, (text) => {
      const answer = createTestAnswer({ question: text, answer: text, route: text, release: text });
      const feedback = [{ rating: "down", comment: text, userId: null, time: "" }];
      const ticket = buildAnswerTicket(buildAnswerView(answer, { measured: null, feedback }), "http://localhost");
      expect(ticket.markdown).toContain(text);
      expect(listLinesOutsideCode(formatTicketMarkdown(ticket)).join("\n")).not.toContain("team");
      expect(ticket.title).not.toContain("@team");
    }),
    { seed: 7 },
  );
});
