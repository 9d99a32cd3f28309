import { expect, test } from "vitest";
import { createTestAnswer } from "@/lib/diagnosis/test-answer";
import { decodeEmbedding, quantizeEmbedding } from "@/lib/shared/stats/embedding";
import { buildTopic } from "./build-topic";
import { embedTopic } from "./embed-topic";
import { PassageIndex } from "./search/passage-index";

const VECTORS = { "?": [1, 0, 0], vague: [2, 1, 0], specific: [1, 2, 0] };
const CONTEXT_VECTOR = [1, 0, 1];
const embedTexts = async (texts) =>
  texts.map((text) => quantizeEmbedding(Float32Array.from(VECTORS[text] ?? CONTEXT_VECTOR)));
const passageIndex = new PassageIndex([], async () => [], false);

test.each([
  ["vague", [0, 127, 127], { questions: ["earlier"] }],
  ["specific", [0, 127, 0], undefined],
  ["?", [127, 0, 127], { questions: ["earlier"] }],
])("the follow-up %j has the embedding %j and the context %j", async (question, expectedVector, expectedContext) => {
  const answer = createTestAnswer({ question, history: [{ role: "user", text: "earlier" }] });
  const topic = await embedTopic(answer, buildTopic(answer, passageIndex), embedTexts);
  expect([...decodeEmbedding(topic.embedding)]).toEqual(expectedVector);
  expect([topic.context, buildTopic(answer, passageIndex, topic).context]).toEqual([expectedContext, expectedContext]);
});
