import path from "node:path";
import { expect, test, vi } from "vitest";
import { selectFragments } from "@/db/fragments";
import { openWriter } from "@/db/open";
import { getTotals } from "@/db/settings";
import { getSqliteClient } from "@/db/sqlite-client";
import { encodeJsonExport, generateTraceId, buildSpan } from "@/e2e/otlp";
import { createTempDirectory } from "@/e2e/test-server";
import { packBatch } from "@/lib/ingest/otlp/pack-batch";
import { scanJson } from "@/lib/ingest/otlp/scan-json";
import { storeDeliveries } from "./store-deliveries";

test("a trace sent twice with one resource per span is stored once, with few queries", async () => {
  const { db, close } = await openWriter(path.join(createTempDirectory(), "ragcause.db"), "db/migrations");
  const traceId = generateTraceId();
  const buildDeliveries = () =>
    Array.from({ length: 100 }, (_, n) =>
      packBatch(scanJson(Buffer.from(encodeJsonExport([buildSpan(traceId, n + 1)])))),
    ).flat();
  const readSpy = vi.spyOn(Object.getPrototypeOf(getSqliteClient(db).prepare("select 1")), "all");
  await storeDeliveries(db, buildDeliveries());
  await storeDeliveries(db, buildDeliveries());
  expect(readSpy.mock.calls.length).toBeLessThan(10);
  expect((await selectFragments(db, traceId)).map(({ seq }) => seq)).toEqual(buildDeliveries().map((_, n) => n + 1));
  expect((await getTotals(db)).spans).toBe(100);
  await close();
});
