import { expect, test } from "vitest";
import { createTestAnswer } from "@/lib/diagnosis/test-answer";
import { extractTerms } from "@/lib/diagnosis/text/terms";
import { buildTopic } from "@/lib/pipeline/lookups/build-topic";
import { PassageIndex } from "@/lib/pipeline/lookups/search/passage-index";
import { quantizeEmbedding } from "@/lib/shared/stats/embedding";
import { describeGroup } from "./describe-fix";
import { findSharedPhrase } from "./shared-phrase";
import { findTypicalQuestion } from "./typical-question";

test("the typical question shares a term with another, even if most share none", () => {
  const fixes = ["phone", "phone", "handy", "móvil", "téléphone", "telefono"].map((term, index) => ({
    subject: term,
    terms: [term],
    embedding: quantizeEmbedding(Float32Array.of(10, index)),
  }));
  expect(findTypicalQuestion(fixes).subject).toBe("phone");
});

test("the title of a follow-up quotes the first turn of its conversation and the previous one", () => {
  const history = ["Is there a student discount?", "how much?", "until when?"].map((text) => ({ role: "user", text }));
  const answer = createTestAnswer({ question: "and abroad?", history });
  const topic = buildTopic(answer, new PassageIndex([], async () => [], false));
  expect(describeGroup([{ id: "a", kind: "topic", ...topic }]).title).toBe(
    "No passage found for “Is there a student discount?” followed by “until when?” followed by “and abroad?”",
  );
});

test.each([
  [["how much?"], "No passage found for a question about “student discount”: “how much?”"],
  [["until when?", "how much?"], "No passage found for questions about “student discount”, such as “how much?”"],
])("the title of the follow-ups %j names their subject", (questions, expected) => {
  const context = { phrase: "student discount", questions: [] };
  expect(describeGroup(questions.map((subject) => ({ kind: "topic", subject, context }))).title).toBe(expected);
});

test.each([
  [["What do guinea pigs eat?", "Where does a guinea pig sleep?", "Are guinea pigs pets?"], "guinea pigs"],
  [["What do guinea pigs eat?", "What do guinea pigs eat?", "What do guinea pigs eat?"], undefined],
  [["Are off season rates lower?", "When is the off season?", "off season hours"], "off season"],
  [["Can I pay in instalments?", "Do I pay interest?"], undefined],
  [["Wie kann ich das Konto löschen?", "Wie kann ich mich abmelden?", "Wie kann ich die App kündigen?"], undefined],
])("the shared phrase of %j is %s", (questions, expected) => {
  const fixes = questions.map((subject) => ({ subject, terms: extractTerms(subject) }));
  expect(findSharedPhrase(questions[0], fixes)).toBe(expected);
});
