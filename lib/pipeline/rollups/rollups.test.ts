import { eq } from "drizzle-orm";
import { expect, test } from "vitest";
import { selectAnswer, upsertAnswer } from "@/db/answers";
import { listAttributeTokens } from "@/db/attribute-filter";
import { selectRollupTokens, selectUsableRollups } from "@/db/attribute-rollups";
import { countAnswersByDimension } from "@/db/counts";
import { deleteTraceRows } from "@/db/delete-traces";
import { addExpiredAnswers } from "@/db/expired-answers";
import { openWriter } from "@/db/open";
import { answers, attributeChunkUsage, counts, usageCounts } from "@/db/schema";
import { selectUsage } from "@/db/select-usage";
import { buildRagSpans, encodeJsonExport } from "@/e2e/otlp";
import { unpackChunkKeys } from "@/lib/diagnosis/chunk-usage";
import { selectDocumentPage } from "@/lib/features/documents/filtered-usage";
import { countFailures } from "@/lib/features/fixes/count-failures";
import { countFailureMix } from "@/lib/features/releases/count-mix";
import { packBatch } from "@/lib/ingest/otlp/pack-batch";
import { scanJson } from "@/lib/ingest/otlp/scan-json";
import { analyseTrace } from "@/lib/pipeline/analyse-trace";
import { WRITES } from "@/lib/server/writes";
import { UNSET_LABEL } from "@/lib/shared/text/labels";
import { chooseAttributes } from "./choose-attributes";
import { rollupJob } from "./rollup-job";

const project = "shop";
const getTraceId = (index) => String(index + 1).padStart(32, "0");
const getToken = (filter) => listAttributeTokens(filter)[0];

test("attribute rollups equal the counts of the rows after each kind of change", async () => {
  const { db } = await openWriter(":memory:", "db/migrations");
  const writer = Object.fromEntries(Object.entries(WRITES).map(([name, write]) => [name, write.bind(null, db)]));
  const filters = [{ "metadata.plan": "paid" }, { userId: "ann" }];
  async function addAnswer(index) {
    const metadata = JSON.stringify({ plan: index % 2 ? "free" : "paid", app: "help" });
    const spans = buildRagSpans(getTraceId(index), { root: { metadata, "user.id": index % 3 ? "bo" : "ann" } });
    const body = encodeJsonExport(spans, { "service.version": String(index >> 2) });
    await writer.storeDeliveries(packBatch(scanJson(Buffer.from(body))));
    await writer.storeAnalyses([await analyseTrace(db, getTraceId(index))]);
    await db
      .update(answers)
      .set({ fix: `group-${index % 4}` })
      .where(eq(answers.traceId, getTraceId(index)));
  }
  async function readFigures(filter) {
    const cells = await countAnswersByDimension(db, filter, ["release", "cause", "rating"]);
    const buckets = await selectUsage(db, filter, "model");
    const documents = await selectDocumentPage(db, { ...filter, sort: "used", uploaded: false, offset: 0, limit: 50 });
    const mix = await countFailureMix(db, filter, "release", { limit: 1 });
    return {
      documents,
      fixes: (await countFailures(db, filter)).countsByGroup,
      mix: [...mix.items, ...mix.other].map(({ name, causes, measured, usage }) => ({ name, causes, measured, usage })),
      cells: cells.map((cell) => [cell.release, cell.cause, cell.rating, cell.answers].join()).sort(),
      durations: buckets.filter(({ timed }) => timed > 0).map(({ bucket, timed, cost }) => ({ bucket, timed, cost })),
    };
  }
  async function expectEqualFigures() {
    for (const filter of filters.map((attribute) => ({ ...attribute, project, environment: UNSET_LABEL }))) {
      // No rollup serves two attributes.
      const expected = await readFigures({ ...filter, "metadata.app": "help" });
      expect([expected.cells.length, expected.documents.total, expected.mix.length, expected.fixes.size]).not.toContain(
        0,
      );
      expect(await readFigures(filter)).toEqual(expected);
    }
  }

  for (let index = 0; index < 8; index++) await addAnswer(index);
  for (const filter of filters)
    await writer.insertAttributeRollup({ project, token: getToken(filter), backfill: { filter } });
  for (let index = 8; index < 13; index++) await addAnswer(index);
  await expectEqualFigures();

  while (await rollupJob.run({ db, writer }));
  for (const filter of filters) expect(await selectUsableRollups(db, { ...filter, project }, [])).not.toEqual([]);
  await expectEqualFigures();

  const vote = { spanId: null, score: null, rating: "down", comment: null, userId: null, at: 1 };
  await writer.storeVote({ ...vote, traceId: getTraceId(0) });
  const row = await selectAnswer(db, getTraceId(0));
  await upsertAnswer(db, { ...row, faultyChunkKey: unpackChunkKeys(row.uses)[0] }, row);
  await addAnswer(6);
  await addAnswer(18);
  await addExpiredAnswers(db, await deleteTraceRows(db, [getTraceId(12)], true));
  await expectEqualFigures();

  await deleteTraceRows(db, [0, 3, 6, 9, 18].map(getTraceId), false);
  await rollupJob.run({ db, writer });
  expect([...(await selectRollupTokens(db, project))]).toEqual([getToken(filters[0])]);
  const storedRows = await Promise.all(
    [counts, usageCounts, attributeChunkUsage].map((table) => db.select().from(table)),
  );
  expect(JSON.stringify(storedRows)).not.toContain(getToken(filters[1]));
});

test("unique and constant values get no rollups, and the others a limited number", () => {
  const sample = Array.from({ length: 100 }, (_, index) => [
    { "metadata.request": String(index) },
    { "metadata.app": "help" },
    ...Array.from({ length: 10 }, (_, key) => ({ [`metadata.flag${key}`]: String(index % 2) })),
  ]);
  const chosen = chooseAttributes(sample, new Set());
  expect(chosen.map(({ filter }) => Object.keys(filter)[0])).toEqual(Array(8).fill(expect.stringContaining("flag")));
  expect(chooseAttributes(sample, new Set(chosen.map(({ token }) => token)))).toEqual([]);
});
