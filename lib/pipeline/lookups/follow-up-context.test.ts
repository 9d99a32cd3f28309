import { expect, test } from "vitest";
import { createTestAnswer } from "@/lib/diagnosis/test-answer";
import { findFollowUpContext } from "./follow-up-context";

const FIRST = "Do you sell gift cards?";
const PREVIOUS = "Can I use them online?";
const history = [FIRST, "Yes, gift cards cost $20.", PREVIOUS, "Gift cards work in every shop."].map((text, index) => ({
  role: index % 2 === 0 ? "user" : "assistant",
  text,
}));

test.each([
  ["When do they expire?", "The gift cards never expire.", 0.8, { phrase: "gift cards", questions: [] }],
  ["I meant abroad.", "Use gift cards online anywhere.", 0.8, { phrase: "gift cards", questions: [PREVIOUS] }],
  ["When do they expire?", "I do not know.", 0.8, { phrase: "Gift cards", questions: [] }],
  ["When do they expire?", "The gift cards never expire.", 0.1, { questions: [FIRST, PREVIOUS] }],
  ["And gift cards abroad?", "The gift cards work abroad.", 0.8, undefined],
])(
  "%j with the answer %j and a similarity of %d has the context %j",
  async (question, answer, similarity, expected) => {
    const measureSimilarities = async (texts) => texts.map(() => similarity);
    expect(await findFollowUpContext(createTestAnswer({ question, answer, history }), measureSimilarities)).toEqual(
      expected,
    );
  },
);
