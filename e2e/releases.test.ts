import path from "node:path";
import { expect, test, vi } from "vitest";
import { startRecordingServer } from "@/examples/help-centre/local-server";
import { openWriter } from "@/db/open";
import { eq } from "drizzle-orm";
import { jobs } from "@/db/schema";
import { findAlerts } from "@/lib/features/alerts/find-alerts";
import { SUPPORTED_EXCHANGE, sendAnswers, UNSUPPORTED_EXCHANGE } from "./send-answers";
import { startSharedServer } from "./shared-server";
import { startTestServer } from "./test-server";

let server = await startSharedServer();

const sendRelease = (release: string, supportedCount: number, unsupportedCount: number, environment = "production") =>
  sendAnswers(
    server,
    [...Array(supportedCount).fill(SUPPORTED_EXCHANGE), ...Array(unsupportedCount).fill(UNSUPPORTED_EXCHANGE)],
    {
      "service.version": release,
      "deployment.environment.name": environment,
    },
  );
await sendRelease("1.0", 60, 2);
await sendRelease("@team|1.1", 20, 20);
await sendRelease("run", 0, 3, "eval");
const RELEASE_PAIR_QUERY = "?project=shop&baseline=1.0&candidate=@team|1.1";

test("compares two releases per 100 answers, and leaves eval runs out", async () => {
  const { causes } = await server.get(`/api/v1/releases/compare${RELEASE_PAIR_QUERY}`);
  expect(causes.unsupported).toMatchObject({ change: expect.closeTo(50 - 200 / 62), verdict: "worse" });
  expect(causes.mismatch).toMatchObject({ change: 0, verdict: "unclear" });
  expect((await server.get("/api/v1/releases?project=shop")).items).toHaveLength(2);
  const statuses = ["baseline=1.0&candidate=run", "baseline=1.0&candidate=9", "baseline=1.0"].map(
    async (query) => (await fetch(`${server.url}/api/v1/releases/compare?project=shop&${query}`)).status,
  );
  expect(await Promise.all(statuses)).toEqual([404, 404, 400]);
});

test("writes Markdown in which a release's name stays text", async () => {
  const markdown = await (
    await fetch(`${server.url}/api/v1/releases/differences${RELEASE_PAIR_QUERY}&format=markdown`)
  ).text();
  expect(markdown).toContain("| Per 100 answers | 1.0 | ` @team\\|1.1 ` |");
  expect(markdown.replace(/` .*? `/g, "")).not.toContain("@team");
});

// Opens the SQLite store directly, so that it can pass future timestamps.
test.skipIf(process.env.TEST_POSTGRES_URL)(
  "sends one alert per incident, across a restart and a failing webhook",
  async () => {
    const headers = { "content-type": "application/json" };
    const otherProjectLabels = { "service.name": "other", "service.version": "1" };
    await sendAnswers(server, [UNSUPPORTED_EXCHANGE], otherProjectLabels);
    const group = await vi.waitUntil(async () => (await server.get("/api/v1/fixes?project=other")).items[0], 30_000);
    await fetch(`${server.url}/api/v1/fixes/${group.id}?project=other`, {
      method: "PUT",
      headers,
      body: '{"fixed":true}',
    });
    await sendAnswers(server, [UNSUPPORTED_EXCHANGE], { ...otherProjectLabels, "service.version": "2" });
    await vi.waitUntil(async () => (await server.get("/api/v1/fixes?project=other")).counts.reopened, 30_000);

    let status = 500;
    const { url, received } = await startRecordingServer((response) => response.writeHead(status).end());
    await fetch(`${server.url}/api/v1/settings/alerts?project=shop`, {
      method: "PUT",
      headers,
      body: JSON.stringify({ url }),
    });
    await server.kill();
    server = await startTestServer({ data: server.data });
    const getAlert = async () => (await server.get("/api/v1/alerts?project=shop")).items[0];
    await expect.poll(getAlert).toMatchObject({ state: "waiting", attempts: 1, error: expect.stringContaining("500") });

    const connection = await openWriter(path.join(server.data, "ragcause.db"), "db/migrations");
    const { db } = connection;
    await expect
      .poll(() => db.select().from(jobs).where(eq(jobs.kind, "alert")).all())
      .toMatchObject([{ failureCount: 1 }]);
    const attemptCount = received.length;
    status = 200;
    await db.update(jobs).set({ dueAt: 0 }).where(eq(jobs.kind, "alert"));
    await expect.poll(getAlert).toMatchObject({ state: "delivered", attempts: 2, error: null });
    expect(received).toHaveLength(attemptCount + 1);
    expect(JSON.parse(String(received.at(-1)!.body)).alert.message).toContain(
      "unsupported claims rose from 3.2 to 50.0",
    );

    const findShopAlerts = (now: number) => findAlerts(db, "shop", { environments: [], silenceMinutes: 30 }, now);
    const oneHourLaterMs = Date.now() + 3_600_000;
    expect(await findShopAlerts(Date.now())).toEqual([]);
    const silenceAlerts = await findShopAlerts(oneHourLaterMs);
    expect(silenceAlerts.map(({ kind }) => kind)).toEqual(["silence"]);
    expect((await findShopAlerts(oneHourLaterMs + 60_000)).map(({ id }) => id)).toEqual([silenceAlerts[0]!.id]);
    expect(await findAlerts(db, "other", { environments: [], silenceMinutes: 0 }, oneHourLaterMs)).toMatchObject([
      { kind: "returned", text: expect.stringContaining("has recurred in 2") },
    ]);
    await connection.close();
  },
);
