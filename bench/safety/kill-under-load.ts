import assert from "node:assert/strict";
import { setTimeout } from "node:timers/promises";
import { encodeProtobufExport, generateTraceId, postOtlp, buildRagSpans, REFUNDS } from "@/e2e/otlp";
import { spawnServer, type TestServer } from "@/e2e/server";
import { openSqliteClient } from "@/e2e/sqlite";

const ANSWERS = [REFUNDS, REFUNDS.replace("14", "60"), "I don't have enough information to answer that."];

/** What the server has acknowledged. */
interface AcknowledgedWrites {
  spans: string[];
  votes: string[];
  reviews: string[];
}

/** Sends each trace in two requests, so that a kill can happen between them. */
async function sendTraces(server: TestServer, acknowledged: AcknowledgedWrites): Promise<void> {
  const traces = Array.from({ length: 10 }, (_, i) =>
    buildRagSpans(generateTraceId(), {
      answer: ANSWERS[i % 3],
      question: `When is refund ${acknowledged.spans.length + i} paid?`,
    }),
  );
  for (const spans of [traces.flatMap((trace) => trace.slice(1)), traces.flatMap((trace) => trace.slice(0, 1))]) {
    assert.equal((await postOtlp(server.otlpUrl, encodeProtobufExport(spans))).status, 200);
    acknowledged.spans.push(...spans.map(({ traceId, spanId }) => traceId + spanId));
  }
}

async function voteAndReview(server: TestServer, acknowledged: AcknowledgedWrites): Promise<void> {
  const traceId = acknowledged.spans.at(-1)?.slice(0, 32) ?? generateTraceId();
  const uniqueMarker = generateTraceId();
  assert.equal((await server.post("/api/v1/feedback", { traceId, rating: "down", userId: uniqueMarker })).status, 200);
  acknowledged.votes.push(traceId + uniqueMarker);
  const [answer] = (await server.get("/api/v1/answers?reviewed=false&limit=1")).items as { id: string }[];
  if (!answer) return;
  assert.equal(
    (await server.post(`/api/v1/answers/${answer.id}/review`, { cause: "mismatch", note: uniqueMarker })).status,
    200,
  );
  acknowledged.reviews.push(answer.id + uniqueMarker);
}

function queryColumn(dataDirectory: string, query: string): string[] {
  const client = openSqliteClient(dataDirectory);
  const values = client.prepare(query).pluck().all() as string[];
  client.close();
  return values;
}

function assertNothingLost(dataDirectory: string, acknowledged: AcknowledgedWrites): void {
  assert.deepEqual(queryColumn(dataDirectory, "pragma integrity_check"), ["ok"]);
  const spans = queryColumn(dataDirectory, "select trace_id || lower(hex(span_ids)) from fragments").flatMap((row) =>
    (row.slice(32).match(/.{16}/g) ?? []).map((id) => row.slice(0, 32) + id),
  );
  assert.deepEqual(queryColumn(dataDirectory, "select value from totals where name = 'spans'"), [spans.length]);
  const stored = new Set([
    ...spans,
    ...queryColumn(dataDirectory, "select trace_id || user_id from feedback"),
    ...queryColumn(dataDirectory, "select answer_id || note from reviews"),
  ]);
  assert.deepEqual(
    [...acknowledged.spans, ...acknowledged.votes, ...acknowledged.reviews].filter((item) => !stored.has(item)),
    [],
  );
}

async function readAnswersWhenIdle(dataDirectory: string): Promise<string[]> {
  const server = await spawnServer({ data: dataDirectory });
  const { answers } = (await server.waitUntilIdle()) as { answers: number };
  await server.stop();
  const rows = queryColumn(
    dataDirectory,
    "select json_array(id, question, measured, hex(diagnosis), rating, reviewed) from answers order by id",
  );
  assert.deepEqual(
    [answers, ...queryColumn(dataDirectory, "select sum(answers) from counts where rollup = 'project'")],
    [rows.length, rows.length],
  );
  return rows;
}

/**
 * Kills a server under load `killCount` times. Throws if an acknowledged write is lost, or if rebuilding the answers
 * changes them.
 */
export async function killServerUnderLoad(dataDirectory: string, killCount: number): Promise<Record<string, number>> {
  const acknowledged: AcknowledgedWrites = { spans: [], votes: [], reviews: [] };
  for (let killIndex = 0; killIndex < killCount; killIndex++) {
    const server = await spawnServer({ data: dataDirectory });
    await sendTraces(server, acknowledged);
    let isKilled = false;
    const senders = [sendTraces, sendTraces, voteAndReview].map(async (send) => {
      try {
        for (;;) await send(server, acknowledged);
      } catch (error) {
        if (!isKilled) throw error;
      }
    });
    const killPromise = setTimeout(100 + Math.random() * 600).then(() => {
      isKilled = true;
      return server.stop("SIGKILL");
    });
    await Promise.all([killPromise, ...senders]);
  }
  assertNothingLost(dataDirectory, acknowledged);

  const answersBeforeRebuild = await readAnswersWhenIdle(dataDirectory);
  const client = openSqliteClient(dataDirectory, true);
  client.exec(`insert into search (search) values ('delete-all'); delete from answers; delete from counts;
    delete from totals where name = 'answers'; delete from settings where name = 'analysisVersion'`);
  client.close();
  assert.deepEqual(await readAnswersWhenIdle(dataDirectory), answersBeforeRebuild);
  return {
    kills: killCount,
    spans: acknowledged.spans.length,
    votes: acknowledged.votes.length,
    reviews: acknowledged.reviews.length,
    answers: answersBeforeRebuild.length,
  };
}
