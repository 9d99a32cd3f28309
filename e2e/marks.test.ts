import { expect, test } from "vitest";
import { buildOtlpAttributes, generateTraceId, buildRagSpans, sendSpans } from "./otlp";
import { callApiOrThrow } from "./auth-client";
import { startSharedServer } from "./shared-server";

const server = await startSharedServer();
const TEXT = "Refunds on plan SKU-4417 are paid within 14 days if you write to desk@example.com or call 020 7946 0958.";
const POLL_OPTIONS = { timeout: 20_000 };

async function sendAnswer(project, metadata, text = TEXT) {
  const traceId = generateTraceId();
  const spans = buildRagSpans(traceId, { answer: text, chunks: [text] });
  spans[1].attributes.push(
    ...buildOtlpAttributes({ "retrieval.documents.0.document.metadata": JSON.stringify(metadata) }),
  );
  await sendSpans(server, spans, { "service.name": project });
  await server.waitUntilIdle();
  return traceId;
}

const getChunk = async (traceId) => (await callApiOrThrow(server, `GET /answers/${traceId}/chunks`)).items[0];
const setMark = async (project, traceId, mark) =>
  callApiOrThrow(
    server,
    `${mark ? "PUT" : "DELETE"} /chunks/${(await getChunk(traceId)).id}/mark?project=${project}`,
    mark,
  );

const STALE = { cause: "mismatch", mark: "stale" };
const UNMARKED = { cause: "none", mark: undefined };

async function getStates(...traceIds) {
  const getState = async (traceId) => ({
    cause: (await server.getAnswerByTraceId(traceId)).cause,
    mark: (await getChunk(traceId)).mark?.state,
  });
  return await Promise.all(traceIds.map(getState));
}

test("a mark follows its text to another source, but not to another title", async () => {
  const original = await sendAnswer("moved", { source: "docs/refunds.md", title: "Refunds" });
  const movedEarlier = await sendAnswer("moved", { source: "help/refunds.md" });
  await setMark("moved", original, { state: "stale" });
  const movedLater = await sendAnswer("moved", { source: "https://example.com/refunds", title: "Refunds" });
  const otherDocument = await sendAnswer("moved", { source: "docs/eu.md", title: "Refunds in the EU" });
  const getAllStates = () => getStates(original, movedEarlier, movedLater, otherDocument);
  await expect.poll(getAllStates, POLL_OPTIONS).toEqual([STALE, STALE, STALE, UNMARKED]);

  await setMark("moved", movedLater, undefined);
  await expect.poll(getAllStates, POLL_OPTIONS).toEqual([UNMARKED, UNMARKED, UNMARKED, UNMARKED]);
});

test.each([
  ["turned on", {}, { emails: true, phones: true }],
  ["turned off", { emails: true, phones: true }, { emails: false, phones: false }],
  ["given a pattern", { emails: true }, { patterns: [String.raw`SKU-\d+`] }],
])(
  "a mark holds when masking is %s, and not for a corrected phone number",
  async (name, initialMasking, changedMasking) => {
    const project = name.replaceAll(" ", "-");
    const metadata = { source: "refunds.md", title: "Write to desk@example.com" };
    await callApiOrThrow(server, `PUT /settings/masking?project=${project}`, initialMasking);
    await setMark(project, await sendAnswer(project, metadata), { state: "stale" });
    await callApiOrThrow(server, `PUT /settings/masking?project=${project}`, changedMasking);
    const corrected = await sendAnswer(project, metadata, TEXT.replace("0958", "0111"));
    const unchanged = await sendAnswer(project, metadata);
    await expect.poll(() => getStates(corrected, unchanged), POLL_OPTIONS).toEqual([UNMARKED, STALE]);
  },
);
