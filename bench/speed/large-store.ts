// Creates a data directory with many answers: `npx tsx bench/speed/large-store.ts DATA_DIRECTORY ANSWERS`. A few
// thousand traces go through the server, and are then replicated over the past 120 days and 40 releases.
import { hash } from "node:crypto";
import { existsSync } from "node:fs";
import path from "node:path";
import { setTimeout } from "node:timers/promises";
import type { AnswerRow } from "@/db/answers";
import { insertAttributeRollup } from "@/db/attribute-rollups";
import { backfillAttributeRollup } from "@/db/backfill-rollup";
import { changeCounts } from "@/db/counts";
import type { Db } from "@/db/db";
import { insertTexts } from "@/db/fragments";
import { openWriter } from "@/db/open";
import { answers } from "@/db/schema";
import { indexWords } from "@/db/search";
import { addToTotal } from "@/db/settings";
import { getSqliteClient } from "@/db/sqlite-client";
import { spawnServer } from "@/e2e/server";
import { assembleAnswers } from "@/lib/assembly/assemble-answers";
import { unpackChunkUsage } from "@/lib/diagnosis/chunk-usage";
import { compressBody, decodeFragmentSpans, decompressBody, TEXT_KEY_BYTES } from "@/lib/ingest/otlp/fragment";
import { findFrequentAttributes } from "@/lib/pipeline/rollups/find-frequent-attributes";
import { loadFragments } from "@/lib/pipeline/traces/load-trace";
import { buildAnswerWords, loadSearchText } from "@/lib/pipeline/traces/search-text";
import { TrafficGenerator, type TrafficSample } from "./traffic";

export const LONG_TRACE_ID = "5".repeat(32);
export const MANY_CHUNKS_TRACE_ID = "2".repeat(32);
/** The session of the first `LONG_SESSION_TURNS` seeds. */
export const LONG_SESSION_ID = "long-session";
const LONG_SESSION_TURNS = 30;
/** This user asks one question in 50, as a shared account does. */
export const BUSY_USER_ID = "busy-user";
const SEED_TRACE_COUNT = 2500;
const RELEASE_COUNT = 40;
const TIME_RANGE_US = 120 * 86_400e6;
/** All names have the same length, so that one can overwrite another in a trace's bytes. */
export const buildReleaseName = (number: number): string => `1.${String(number).padStart(2, "0")}.0`;
const NEWEST_RELEASE = buildReleaseName(RELEASE_COUNT);

/** Sends real traces, with votes and reviews. */
async function sendSeeds(dataDirectory: string, count: number): Promise<void> {
  const server = await spawnServer({ data: dataDirectory });
  const traffic = new TrafficGenerator();
  let sampleCount = 0;
  const generateSample = (chunks?: number): TrafficSample => {
    const index = sampleCount++;
    const metadata = {
      plan: index % 2 ? "free" : "paid",
      tier: index % 2 ? "basic" : "gold",
      tenant: `t-${index % 500}`,
    };
    return {
      ...traffic.generateSample(chunks),
      release: NEWEST_RELEASE,
      rootAttributes: {
        metadata: JSON.stringify(metadata),
        ...(index < LONG_SESSION_TURNS && { "session.id": LONG_SESSION_ID }),
        ...(index % 50 === 0 && { "user.id": BUSY_USER_ID }),
      },
    };
  };
  const sentSamples: TrafficSample[] = [];
  const assertResponseOk = async (response: Response): Promise<void> => {
    if (!response.ok) throw new Error(await response.text());
  };
  async function sendSamples(samples: TrafficSample[], extraSpans = 0): Promise<void> {
    const [body, headers] = [
      traffic.buildProtobufRequest(samples, extraSpans),
      { "content-type": "application/x-protobuf" },
    ];
    await assertResponseOk(await fetch(`${server.otlpUrl}/v1/traces`, { method: "POST", headers, body }));
    sentSamples.push(...samples);
  }
  try {
    while (sentSamples.length < count)
      await sendSamples(Array.from({ length: Math.min(73, count - sentSamples.length) }, () => generateSample()));
    await server.waitUntilIdle();
    for (const [i, { traceId }] of sentSamples.entries()) {
      if (i % 20 === 0)
        await assertResponseOk(
          await server.post("/api/v1/feedback", {
            traceId,
            rating: i % 40 ? "up" : "down",
            comment: i % 80 ? undefined : "Outdated figures",
          }),
        );
      if (i % 251 !== 0) continue;
      await assertResponseOk(
        await server.post(`/api/v1/answers/${traceId}/review`, { cause: "none", blind: i % 2 === 0 }),
      );
    }
    // The word checker finds no mismatch in this traffic, and some reads are of the chunks at fault.
    const { traceId: mismatchId } = sentSamples[1]!;
    await assertResponseOk(await server.post(`/api/v1/answers/${mismatchId}/review`, { cause: "mismatch" }));
    while (!(await server.get(`/api/v1/answers?traceId=${mismatchId}`)).items[0].fix) await setTimeout(100);
    await sendSamples([{ ...generateSample(), project: "support", traceId: LONG_TRACE_ID }], 4993);
    await sendSamples(
      [{ ...generateSample(205), project: "support", traceId: MANY_CHUNKS_TRACE_ID }].map((sample) => ({
        ...sample,
        chunks: sample.chunks.slice(0, 200),
      })),
    );
    await server.waitUntilIdle();
  } finally {
    await server.stop();
  }
}

/**
 * Loads a stored single-fragment trace. The result's `rewriteFragment` returns that fragment with another trace id and
 * release.
 */
async function readSeed(db: Db, row: AnswerRow, resourceKeys: Map<string, string>) {
  const { fragments, texts } = await loadFragments(db, row.traceId);
  const { body, textKeys } = fragments[0]!;
  const answer = assembleAnswers(decodeFragmentSpans(fragments[0]!, texts))[0]!;
  const bytes = decompressBody(body);
  const [id, traceIdOffsets] = [Buffer.from(row.traceId, "hex"), [] as number[]];
  for (let offset = bytes.indexOf(id); offset >= 0; offset = bytes.indexOf(id, offset + 1)) traceIdOffsets.push(offset);
  // The first shared text is the resource, which names the release.
  const resource = Buffer.from(texts.get(textKeys[0]!)!);
  const otherKeys = textKeys.slice(1).join("");
  return {
    row,
    copies: 0,
    words: await loadSearchText(db, row, buildAnswerWords(answer)),
    async rewriteFragment(traceId: string, release: string): Promise<{ body: Buffer; keys: Buffer }> {
      const name = `${row.project} ${release}`;
      if (!resourceKeys.has(name)) {
        const text = Buffer.from(resource.toString("latin1").replace(NEWEST_RELEASE, release), "latin1");
        resourceKeys.set(name, hash("sha256", text).slice(0, TEXT_KEY_BYTES * 2));
        await insertTexts(db, row.project, new Map([[resourceKeys.get(name)!, text]]));
      }
      for (const offset of traceIdOffsets) bytes.write(traceId, offset, "hex");
      return {
        body: compressBody(bytes, "spans"),
        keys: Buffer.from(resourceKeys.get(name) + otherKeys, "hex"),
      };
    },
  };
}

/** Copies what `sendSeeds` sent until there are `total` answers. */
export async function replicateSeedTraces(dataDirectory: string, total: number): Promise<void> {
  const writer = await openWriter(
    path.join(dataDirectory, "ragcause.db"),
    path.join(import.meta.dirname, "../../db/migrations"),
  );
  const { db } = writer;
  const client = getSqliteClient(db);
  client
    .unsafeMode()
    .exec(
      "pragma journal_mode = off; pragma synchronous = off; pragma cache_size = -1000000; pragma temp_store = memory; pragma secure_delete = off; begin",
    );
  client.exec("insert into search (search, rank) values ('hashsize', 64000000)");
  const rows = await db.select().from(answers).orderBy(answers.at);
  const copies = total - rows.length;
  const resourceKeys = new Map<string, string>();
  const seeds = [];
  for (const row of rows)
    if (![LONG_TRACE_ID, MANY_CHUNKS_TRACE_ID].includes(row.traceId)) seeds.push(await readSeed(db, row, resourceKeys));

  const prepareCopyStatement = (table: string, columnOverrides: Record<string, string>) => {
    const columns = client.prepare("select name from pragma_table_info(?)").pluck().all(table) as string[];
    const values = columns.map((name) => ({ trace_id: "@traceId", ...columnOverrides })[name] ?? `"${name}"`);
    return client.prepare(`insert into ${table} select ${values.join()} from ${table} where trace_id = @seed`);
  };
  const buildAnswerIdSql = (column: string): string => `@traceId || substr(${column}, 33)`;
  const timestampMsSql = "cast(@at / 1000 as integer)";
  const statements = [
    prepareCopyStatement("fragments", { body: "@body", text_keys: "@keys", received_at: timestampMsSql }),
    prepareCopyStatement("answers", {
      id: buildAnswerIdSql("id"),
      at: "@at",
      release: "@release",
      session_id: "session_id || '-' || cast(@round as integer)",
    }),
    prepareCopyStatement("feedback", { at: timestampMsSql }),
    prepareCopyStatement("reviews", { answer_id: buildAnswerIdSql("answer_id"), at: timestampMsSql }),
  ];

  let pendingRows: (AnswerRow & { words: string })[] = [];
  for (let i = 0; i < copies; i++) {
    const seed = seeds[i % seeds.length]!;
    const at = Math.floor(rows[0]!.at - TIME_RANGE_US + (TIME_RANGE_US * i) / copies);
    const release = buildReleaseName(1 + Math.floor((RELEASE_COUNT * i) / copies));
    // The prefix increases, so that keys are appended to the index. The suffix is pseudo-random, because sampling uses
    // it.
    const traceId =
      Math.floor((i / copies) * 2 ** 32)
        .toString(16)
        .padStart(8, "0") + hash("md5", String(i)).slice(8);
    const values = {
      seed: seed.row.traceId,
      round: seed.copies,
      traceId,
      at,
      release,
      ...(await seed.rewriteFragment(traceId, release)),
    };
    for (const statement of statements) statement.run(values);
    seed.copies++;
    pendingRows.push({ ...seed.row, traceId, at, release, words: seed.words });
    if (pendingRows.length < 10_000 && i < copies - 1) continue;
    // Index in one batch, because any other statement makes the full-text index flush its buffer.
    await indexWords(db, pendingRows);
    await changeCounts(db, pendingRows, []);
    pendingRows = [];
  }

  for (const table of ["documents", "chunks"]) {
    const updateStatement = client.prepare(
      `update ${table} set retrieved = retrieved + @copies, shown = shown + @copies * (@level > 0),
       used = used + @copies * (@level > 1), first_at = min(first_at, @at) where project = @project and key = @key`,
    );
    for (const [i, { row, copies: seedCopyCount }] of seeds.entries()) {
      const at = Math.floor(rows[0]!.at - TIME_RANGE_US + (TIME_RANGE_US * i) / copies);
      if (seedCopyCount)
        for (const [key, level] of unpackChunkUsage(row.uses))
          updateStatement.run({ copies: seedCopyCount, level, at, project: row.project, key });
    }
  }
  await addToTotal(db, "answers", copies);
  await addToTotal(db, "spans", copies * 7);
  client.exec("insert into search (search, rank) values ('hashsize', 1048576)");
  // A server does this in the background as the answers arrive.
  for (const project of new Set(rows.map((row) => row.project)))
    for (const rollup of await findFrequentAttributes(db, project)) await insertAttributeRollup(db, rollup);
  while (await backfillAttributeRollup(db));
  client.exec("commit; pragma journal_mode = wal");
  await writer.close();
}

/** `dataDirectory` must not contain a store, and the server must be built. */
export async function createLargeStore(
  dataDirectory: string,
  total: number,
  seedCount = SEED_TRACE_COUNT,
): Promise<void> {
  if (existsSync(path.join(dataDirectory, "ragcause.db"))) throw new Error(`${dataDirectory} holds a store already.`);
  await sendSeeds(dataDirectory, Math.min(seedCount, total - 2));
  await replicateSeedTraces(dataDirectory, total);
}

if (process.argv[1] === import.meta.filename) {
  const [dataDirectory, total] = [process.argv[2], Number(process.argv[3])];
  if (!dataDirectory || !(total >= 100))
    throw new Error("Usage: large-store.ts FOLDER ANSWERS, with 100 answers or more");
  await createLargeStore(dataDirectory, total);
  const { user, system } = process.cpuUsage();
  console.log(`${total} answers are in ${dataDirectory}. Copying took ${Math.round((user + system) / 1e6)} s of CPU.`);
}
