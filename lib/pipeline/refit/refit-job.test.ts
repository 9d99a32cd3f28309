import Database from "better-sqlite3";
import { drizzle } from "drizzle-orm/better-sqlite3";
import { beforeAll, expect, it } from "vitest";
import { selectAnswer } from "@/db/answers";
import { countAnswersByDimension } from "@/db/counts";
import { NO_MODEL_LOCKS } from "@/db/model-locks";
import { openWriter } from "@/db/open";
import { readSettings } from "@/db/project-settings";
import { selectReview } from "@/db/reviews";
import { getSqliteClient } from "@/db/sqlite-client";
import { encodeJsonExport, buildRagSpans } from "@/e2e/otlp";
import { measurePair } from "@/lib/features/releases/measure-pair";
import { buildCalibrationReport } from "@/lib/features/reviews/calibration/calibration-report";
import { packBatch } from "@/lib/ingest/otlp/pack-batch";
import { INTAKE_ROUTES } from "@/lib/ingest/receiver/routes";
import { analyseTrace } from "@/lib/pipeline/analyse-trace";
import { countModelBacklog } from "@/lib/pipeline/models/current-checker";
import { createModelPass } from "@/lib/pipeline/models/pass";
import { WRITES } from "@/lib/server/writes";
import { refitJob } from "./refit-job";
import { refitSetting } from "./refit-setting";
import { createFeatures, replaceCalibration } from "./test-features";

// The diagnoser appends five features of the word checker.
beforeAll(() => replaceCalibration(5));

const ANSWER_COUNT = 300;
const INDEXES = Array.from({ length: ANSWER_COUNT }, (_, index) => index);
const getTraceId = (index) => String(index + 1).padStart(32, "0");

// Of five answers, one is bad, one is a false alarm of the default layer, and three are good.
const isBad = (index) => index % 5 === 0;
const isFalseAlarm = (index) => index % 5 === 1;
const getActualCause = (index) => (isBad(index) ? "unsupported" : "none");
// All flagged answers have a label, and a third of the others.
const LABELLED_INDEXES = INDEXES.filter((index) => index % 5 < 3);

const createModel = (version) => ({
  version,
  async readAnswer({ question, answer, sources }) {
    const index = Number(/\d+/.exec(question)[0]);
    const isFlagged = isBad(index) || isFalseAlarm(index);
    const label = isFlagged ? "unsupported" : "supported";
    return {
      spans: [{ range: { start: 0, end: answer.length }, label, risk: Number(isFlagged), evidence: null }],
      sources: sources.map(() => null),
      rules: [],
      features: createFeatures(index, isFlagged ? "unsupported" : "none", isFalseAlarm(index) ? 2 : -2),
      hasUnreadEvidence: false,
    };
  },
});

function wrapDatabase(db) {
  const writer = Object.fromEntries(Object.entries(WRITES).map(([name, write]) => [name, write.bind(null, db)]));
  const store = {
    db,
    writer,
    async addAnswer(index, options = {}, project = "shop") {
      const spans = buildRagSpans(getTraceId(index), { question: `When is refund ${index} paid?`, ...options });
      const resource = { "service.name": project, "service.version": index < ANSWER_COUNT / 2 ? "1" : "2" };
      const { batch } = INTAKE_ROUTES.get("/v1/traces").read(Buffer.from(encodeJsonExport(spans, resource)), "json");
      await writer.storeDeliveries(packBatch(batch));
      await writer.storeAnalyses([await analyseTrace(db, getTraceId(index))]);
    },
    async runModel(version, maxAnswerCount = Infinity) {
      const { diagnoseNext: runStep } = createModelPass(
        db,
        NO_MODEL_LOCKS,
        () => createModel(version),
        async () => "",
        { ...writer, setCurrentJob: async () => {} },
      );
      let answerCount = Number(await runStep());
      while (await writer.queueOutdatedAnswers());
      while (answerCount < maxAnswerCount && (await runStep())) answerCount++;
    },
    async review(indexes, getCause = getActualCause) {
      for (const index of indexes)
        await writer.storeReview(getTraceId(index), { cause: getCause(index), note: "Ask Dana.", reviewer: null });
    },
    async refit() {
      await refitJob.run({ db, writer });
      return (await buildCalibrationReport(db, { project: "shop" }, "gold")).refit;
    },
    getAnswer: (index) => selectAnswer(db, getTraceId(index)),
    async compare() {
      const { environment } = await store.getAnswer(0);
      return measurePair(db, { project: "shop", environment, baseline: "1", candidate: "2" });
    },
  };
  return store;
}

let snapshot;
beforeAll(async () => {
  const store = wrapDatabase((await openWriter(":memory:", "db/migrations")).db);
  for (const index of INDEXES) await store.addAnswer(index);
  await store.runModel("1");
  snapshot = getSqliteClient(store.db).serialize();
});

/** A store with two equal releases, which version 1 of the model has diagnosed. */
const createStore = () => wrapDatabase(drizzle({ client: new Database(snapshot), casing: "snake_case" }));

it("adopts a refit from reviews, and diagnoses that project's answers again with their reviews intact", async () => {
  const store = createStore();
  const [unreviewedIndex, otherProjectIndex] = [1001, 1006];
  await store.addAnswer(unreviewedIndex);
  await store.addAnswer(otherProjectIndex, {}, "other");
  await store.runModel("1");
  await store.review(LABELLED_INDEXES);
  const { state, labels, before, after } = await store.refit();
  expect([state, labels]).toEqual(["in_use", { reviews: 180, llmVerdicts: 0 }]);
  // The default layer is right on four fifths of the traffic, and on only two thirds of the labels.
  expect(before.accuracy).toBeCloseTo(0.8);
  expect(after.accuracy).toBeGreaterThan(0.97);
  expect(await countModelBacklog(store.db)).toBe(ANSWER_COUNT + 1);

  await store.runModel("1");
  expect(await countModelBacklog(store.db)).toBe(0);
  expect(await store.getAnswer(unreviewedIndex)).toMatchObject({ measured: "none", flagged: false });
  expect(await store.getAnswer(otherProjectIndex)).toMatchObject({ measured: "unsupported" });
  const bad = await store.getAnswer(0);
  expect(bad).toMatchObject({ measured: "unsupported", reviewed: true });
  expect(await selectReview(store.db, bad.traceId, bad.id)).toMatchObject({ note: "Ask Dana." });
  expect(await countAnswersByDimension(store.db, { project: "shop", checker: "models" }, [])).toMatchObject([
    { answers: 301 },
  ]);

  await store.review(INDEXES.filter((index) => index % 5 === 3));
  expect(await store.refit()).toMatchObject({ state: "in_use", after });
  expect(await countModelBacklog(store.db)).toBe(0);
});

it("compares releases by one version while a refit or a new model is rolled out", async () => {
  const store = createStore();
  const original = await store.compare();
  expect(original).toMatchObject({ checker: "models", causes: { unsupported: { baseline: { value: 40 } } } });
  await store.review(LABELLED_INDEXES);
  await store.refit();
  // The first release is diagnosed first, so a comparison across versions would call the second one worse.
  await store.writer.prioritizeReleases("shop", ["1"]);
  await store.runModel("1", ANSWER_COUNT / 2);
  expect(await store.compare()).toMatchObject({
    checker: "words",
    verdict: "unclear",
    baseline: { rechecked: 150 },
    candidate: { rechecked: 0 },
  });
  await store.runModel("1");
  const refitted = await store.compare();
  expect(refitted).toMatchObject({
    checker: "models",
    causes: { unsupported: { baseline: { value: 20 }, change: 0 } },
  });
  expect(refitted.checkerId).not.toBe(original.checkerId);

  await store.runModel("2", ANSWER_COUNT / 2);
  expect(await store.compare()).toMatchObject({ checker: "words", verdict: "unclear" });
  // The refit of version 1 is ignored, and so are its features on the answers that still wait.
  expect(await store.getAnswer(1)).toMatchObject({ measured: "unsupported" });
  expect(await store.refit()).toMatchObject({ state: "too_few_labels", labels: { reviews: 90 } });
  await store.runModel("2");
  expect(await store.refit()).toMatchObject({ state: "in_use", labels: { reviews: 180 } });
});

it("prefers a review to an LLM verdict, and skips copies, other causes and answers that a rule decided", async () => {
  const store = createStore();
  await store.addAnswer(1000, { chunks: [] });
  await store.addAnswer(1001, { question: "When is refund 0 paid?" });
  await store.runModel("1");
  for (const index of LABELLED_INDEXES)
    await store.writer.storeJudgement(getTraceId(index), { state: "judged", cause: getActualCause(index) });
  expect((await store.getAnswer(1000)).diagnosis).toMatchObject({ checker: "models", cause: "missing_context" });
  await store.review([0, 1, 1000, 1001]);
  await store.review([2], () => "route");
  expect(await store.refit()).toMatchObject({ state: "in_use", labels: { reviews: 2, llmVerdicts: 177 } });
});

it("changes no diagnosis for labels that are unrelated to the features", async () => {
  const store = createStore();
  await store.review(LABELLED_INDEXES, (index) => (index % 4 === 0 ? "unsupported" : "none"));
  expect([(await store.refit()).state, await countModelBacklog(store.db)]).toEqual(["not_better", 0]);
});

it("stores no text or id with a refit, and deletes it with the project's last answer", async () => {
  const store = createStore();
  await store.review(LABELLED_INDEXES);
  await store.refit();
  const stored = JSON.stringify((await readSettings(store.db, refitSetting)).get("shop"));
  expect(stored).toContain("classifier");
  expect(stored).not.toMatch(/refund|Dana|0{24}/i);
  await store.writer.eraseTraces(INDEXES.map(getTraceId));
  await store.refit();
  expect((await readSettings(store.db, refitSetting)).size).toBe(0);
});
