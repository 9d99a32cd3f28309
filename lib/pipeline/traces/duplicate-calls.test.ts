import { readFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { openWriter } from "@/db/open";
import { selectDueTraceIds } from "@/db/analysis-jobs";
import { getTotals } from "@/db/settings";
import { createTempDirectory } from "@/e2e/test-server";
import { analyseTrace } from "@/lib/pipeline/analyse-trace";
import { storeAnalyses } from "@/lib/pipeline/store-analyses";
import { packBatch } from "@/lib/ingest/otlp/pack-batch";
import { scanProtobuf } from "@/lib/ingest/otlp/scan-protobuf";
import { storeDeliveries } from "./store-deliveries";

const CAPTURE_DIRECTORY = "e2e/captures/openinference-langchain-double-split";

test.each(["forwards", "backwards"])(
  "a duplicate call is not an answer when analysed concurrently with its pipeline and stored %s",
  async (direction) => {
    const { db, close } = await openWriter(path.join(createTempDirectory(), "ragcause.db"), "db/migrations");
    const { requests, answers } = JSON.parse(readFileSync(`${CAPTURE_DIRECTORY}/case.json`, "utf8"));
    for (const { file } of requests)
      await storeDeliveries(db, packBatch(scanProtobuf(readFileSync(`${CAPTURE_DIRECTORY}/${file}`))));
    const listQueuedTraceIds = () => selectDueTraceIds(db, 2 ** 52, 100);
    expect((await listQueuedTraceIds()).length).toBeGreaterThan(answers.length);

    for (let traceIds = await listQueuedTraceIds(); traceIds.length; traceIds = await listQueuedTraceIds()) {
      const analyses = await Promise.all(traceIds.map((traceId) => analyseTrace(db, traceId)));
      for (const analysis of direction === "forwards" ? analyses : analyses.reverse())
        await storeAnalyses(db, [analysis]);
    }
    expect((await getTotals(db)).answers).toBe(answers.length);
    await close();
  },
);
