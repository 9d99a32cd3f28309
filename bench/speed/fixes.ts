// CPU time of chunk counts, look-ups and the fix list: npx tsx bench/speed/fixes.ts [ANSWERS] [PASSAGES]
import { randomBytes } from "node:crypto";
import { mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { upsertAnswer } from "@/db/answers";
import { selectDocuments } from "@/db/documents";
import { selectAnswerSummaries } from "@/db/list-answers";
import { openWriter } from "@/db/open";
import { indexWords } from "@/db/search";
import { getSqliteClient } from "@/db/sqlite-client";
import { computeChunkKey, computeShortHash, getDocumentKey } from "@/lib/assembly/chunk-keys";
import { buildUsageTokens, packChunkUsage } from "@/lib/diagnosis/chunk-usage";
import { createTestAnswer, createTestChunk } from "@/lib/diagnosis/test-answer";
import { updateChunkUsage, type NewAnswer } from "@/lib/pipeline/documents/chunk-usage";
import { findTermMatches } from "@/lib/pipeline/lookups/search/match-terms";
import { loadPassageIndex } from "@/lib/pipeline/lookups/search/load-passage-index";
import { buildFixGroups } from "@/lib/features/fixes/fix-groups";
import { buildAnswerRow } from "@/lib/pipeline/traces/answer-rows";

const [ANSWER_COUNT = 100_000, PASSAGE_COUNT = 20_000] = process.argv.slice(2).map(Number);
const BATCH_SIZE = 250;
const project = "p";

/** Returns a log-uniform index below `size`, so a few values are very frequent, as with words, chunks and failures. */
const generateSkewedIndex = (size: number): number => Math.floor(size ** Math.random()) - 1;
const generateWord = (): string =>
  `w${generateSkewedIndex(50_000)
    .toString(26)
    .replace(/\d/g, (digit) => "qrstuvwxyz"[Number(digit)]!)}`;
const generateWords = (count: number): string => Array.from({ length: count }, generateWord).join(" ");
const passages = Array.from({ length: PASSAGE_COUNT }, (_, n) =>
  createTestChunk(generateWords(150), { id: String(n), metadata: { source: `doc-${Math.floor(n / 10)}.md` } }),
);

async function measureCpuMs(task: () => unknown): Promise<number> {
  const startUsage = process.cpuUsage();
  await task();
  const { user, system } = process.cpuUsage(startUsage);
  return (user + system) / 1000;
}

const directory = mkdtempSync(path.join(tmpdir(), "ragcause-"));
const writer = await openWriter(path.join(directory, "db"), "db/migrations");
const { db } = writer;
const labels = { project, environment: "live", route: "r", promptVersion: "v", model: "m", revision: 1, version: 1 };
const emptyColumns = {
  hasGroundTruth: false,
  isSecondary: false,
  voteScope: null,
  anchorSpanId: null,
  inputDigest: null,
  source: null,
  question: null,
  sessionId: null,
  userId: null,
  diagnosis: null,
  lookup: null,
  uses: Buffer.alloc(0),
  usage: [],
  rollupTokens: null,
  durationUs: 1000,
};
const template = await buildAnswerRow(db, {
  ...labels,
  ...emptyColumns,
  traceId: "",
  id: "",
  at: 0,
  release: "",
});
const cpuMsByStep = { keys: 0, index: 0, counts: 0 };
const start = Date.now() * 1000 - ANSWER_COUNT * 2e6;

for (let batchStart = 0; batchStart < ANSWER_COUNT; batchStart += BATCH_SIZE) {
  const answers = Array.from({ length: BATCH_SIZE }, () => {
    const [topPassageIndex, chunks] = [
      generateSkewedIndex(PASSAGE_COUNT - 40),
      Array.from({ length: 8 }, () => generateSkewedIndex(40)),
    ];
    return createTestAnswer({
      project,
      chunks: chunks.map((passageOffset, rank) => ({
        ...(passages[topPassageIndex + passageOffset + rank] ?? passages[0]!),
      })),
    });
  });
  let added: NewAnswer[] = [];
  cpuMsByStep.keys += await measureCpuMs(() => {
    added = answers.map((answer, i) => ({
      project,
      traceId: String(batchStart + i),
      id: "a",
      at: start + (batchStart + i) * 2e6,
      ...packChunkUsage(answer, null),
    }));
  });
  getSqliteClient(db).exec("begin");
  for (const [i, { passages: _, ...row }] of added.entries()) {
    const fix =
      i % 7
        ? null
        : { id: computeShortHash(16, String(generateSkewedIndex(2000))), kind: "claims" as const, subject: "" };
    const lookup = fix && { of: "", at: 0, finding: null, fixes: { unsupported: fix } };
    const release = String(Math.floor((20 * batchStart) / ANSWER_COUNT));
    const cause = fix ? "unsupported" : "none";
    await upsertAnswer(db, {
      ...template,
      ...row,
      release,
      cause,
      lookup,
      fix: fix?.id ?? null,
      userId: String(generateSkewedIndex(1e6)),
    });
  }
  cpuMsByStep.index += await measureCpuMs(async () => {
    await indexWords(
      db,
      added.map((row) => ({ ...row, words: buildUsageTokens(row.uses) })),
    );
  });
  cpuMsByStep.counts += await measureCpuMs(() => updateChunkUsage(db, added, []));
  cpuMsByStep.index += await measureCpuMs(() => getSqliteClient(db).exec("savepoint flush"));
  getSqliteClient(db).exec("commit");
}
for (const [name, ms] of Object.entries(cpuMsByStep))
  console.log(`${name}: ${((1000 * ms) / ANSWER_COUNT).toFixed(0)} µs an answer`);
const indexBytes = getSqliteClient(db).prepare("select sum(length(block)) from search_data").pluck().get() as number;
console.log(
  `index: ${(indexBytes / ANSWER_COUNT).toFixed(0)} bytes an answer; file: ${statSync(path.join(directory, "db")).size >> 20} MiB`,
);

const chunk = computeChunkKey(project, passages[10]!);
const fix = computeShortHash(16, "5");
const reads = {
  "fix list": () => buildFixGroups(db, { project }),
  "fix list of a release": () => buildFixGroups(db, { project, release: "19" }),
  "one group": () => buildFixGroups(db, { project, fix }),
  "a group's unreviewed answers in a release": () =>
    selectAnswerSummaries(db, { project, fix, release: "3", flagged: false, reviewed: false }, { limit: 500 }),
  documents: () => selectDocuments(db, { project, uploaded: false, sort: "blamed", offset: 0, limit: 50 }),
  "a document's answers": () => selectAnswerSummaries(db, { project, document: getDocumentKey(chunk) }, { limit: 50 }),
  "a chunk's blamed answers": () => selectAnswerSummaries(db, { project, chunk, use: "blamed" }, { limit: 50 }),
  "indexing the passages": () => loadPassageIndex(db, project),
};
for (const [name, read] of Object.entries(reads)) console.log(`${name}: ${(await measureCpuMs(read)).toFixed(1)} ms`);
const passageIndex = await loadPassageIndex(db, project);
const searchCpuMs = await measureCpuMs(async () => {
  for (let i = 0; i < 500; i++) await findTermMatches(createTestAnswer({ question: generateWords(6) }), passageIndex);
});
console.log(`a search of ${passageIndex.size} passages: ${(searchCpuMs / 500).toFixed(2)} ms`);
const generateEmbedding = (): string => randomBytes(384).toString("base64");
const { vectors } = passageIndex.partitions[0]!;
for (const key of vectors.pendingKeys) vectors.add(key, generateEmbedding());
const vectorCpuMs = await measureCpuMs(async () => {
  for (let i = 0; i < 100; i++) await passageIndex.searchVectors(generateEmbedding());
});
console.log(`a search of their embeddings: ${(vectorCpuMs / 100).toFixed(2)} ms`);
await writer.close();
rmSync(directory, { recursive: true });
