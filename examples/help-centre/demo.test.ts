import { afterEach, expect, test, vi } from "vitest";
import { runDemo } from "./demo";
import { startRecordingServer } from "./local-server";
import { RELEASES } from "./releases";
import { simulateRelease } from "./simulation/simulate";

const options = { project: "demo", now: Date.UTC(2026, 0, 15), traceIdPrefix: "0badc0de" };
const listRequestBodies = ({ received }, path) =>
  received.filter(({ request }) => request.url === path).map(({ body }) => body);

afterEach(() => vi.unstubAllEnvs());

test("sends identical bytes on a second run, regardless of environment variables", async () => {
  const [first, second, unusedServer] = await Promise.all([
    startRecordingServer(),
    startRecordingServer(),
    startRecordingServer(),
  ]);
  await runDemo({ ...options, url: first.url });
  vi.stubEnv("OTEL_TRACES_SAMPLER", "always_off");
  vi.stubEnv("OTEL_SPAN_ATTRIBUTE_COUNT_LIMIT", "2");
  vi.stubEnv("OTEL_ATTRIBUTE_VALUE_LENGTH_LIMIT", "5");
  vi.stubEnv("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT", unusedServer.url);
  vi.stubEnv("OPENAI_BASE_URL", unusedServer.url);
  await runDemo({ ...options, url: second.url });

  const traces = Buffer.concat(listRequestBodies(first, "/v1/traces"));
  const listVotes = (server) =>
    listRequestBodies(server, "/api/v1/feedback")
      .map(String)
      .sort((a, b) => a.localeCompare(b));
  expect(traces.equals(Buffer.concat(listRequestBodies(second, "/v1/traces")))).toBe(true);
  expect(listVotes(second)).toEqual(listVotes(first));
  expect(listVotes(first).length).toBeGreaterThan(100);
  expect(listVotes(first).filter((vote) => !traces.includes(JSON.parse(vote).traceId, 0, "hex"))).toEqual([]);
  expect(unusedServer.received).toEqual([]);
});

test.each(["/v1/traces", "/api/v1/feedback"])("rejects when %s is refused", async (path) => {
  const { url } = await startRecordingServer((response, request) =>
    response.writeHead(request.url === path ? 400 : 200).end(),
  );
  await expect(runDemo({ ...options, url })).rejects.toThrow(/400|Bad Request/);
});

test("has over 600 whole traces inside their releases' dates, with ids that no date changes", async () => {
  const simulateAllReleases = async (from) => {
    const runs = RELEASES.map((release) => simulateRelease({ ...options, release, from, to: from + 5e8 }));
    return (await Promise.all(runs)).flatMap(({ spans }) => spans);
  };
  const listSpanIds = (spans) => spans.map((span) => span.spanContext().traceId + span.spanContext().spanId);
  const spans = await simulateAllReleases(options.now);

  expect(spans.filter((span) => !span.parentSpanContext).length).toBeGreaterThan(600);
  expect(spans.filter((span) => span.droppedAttributesCount > 0)).toEqual([]);
  expect(
    spans.every(
      ({ startTime, endTime }) => startTime[0] * 1000 >= options.now && endTime[0] * 1000 < options.now + 5e8,
    ),
  ).toBe(true);
  expect(listSpanIds(spans).every((id) => id.startsWith(options.traceIdPrefix))).toBe(true);
  expect(new Set(listSpanIds(spans)).size).toBe(spans.length);
  expect(listSpanIds(await simulateAllReleases(options.now + 12_345))).toEqual(listSpanIds(spans));
});
