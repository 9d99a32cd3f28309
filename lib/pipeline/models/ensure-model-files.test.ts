import { hash } from "node:crypto";
import { readdirSync, readFileSync, statSync, utimesSync, writeFileSync } from "node:fs";
import path from "node:path";
import { setTimeout } from "node:timers/promises";
import { expect, test, vi } from "vitest";
import { createTempDirectory } from "@/e2e/test-server";
import { startRecordingServer } from "@/examples/help-centre/local-server";
import { listModelFiles } from "@/lib/diagnosis/model/checkpoint";
import { createChangeGuard } from "@/lib/diagnosis/model/verify-file";
import { ensureModelFiles } from "./ensure-model-files";

const BODY = "0123456789".repeat(1000);
const DAMAGED_BODY = BODY.replace("5", "6");
const CHECKPOINT = {
  repository: "maker/tiny",
  revision: "abc123",
  files: { weights: [BODY.length, hash("sha256", BODY)] },
};
const [PINNED_URL, MAIN_URL] = ["abc123", "main"].map((revision) => `/maker/tiny/resolve/${revision}/weights`);

const getOffset = ({ headers }) => Number(/\d+/.exec(headers.range ?? "0")[0]);
const sendBody = (response, request) =>
  response.writeHead(getOffset(request) ? 206 : 200).end(BODY.slice(getOffset(request)));

/** Starts a mock hub. A test may replace `hub.reply` between runs. */
async function startHub(reply = sendBody, env = {}) {
  const hub = { reply };
  const { url, received } = await startRecordingServer((response, request) => hub.reply(response, request));
  const cacheDirectory = createTempDirectory();
  const defaults = { HF_ENDPOINT: `${url}/`, HF_TOKEN: "", HF_HUB_OFFLINE: "", XDG_CACHE_HOME: cacheDirectory };
  for (const [name, value] of Object.entries({ ...defaults, ...env })) vi.stubEnv(name, value);
  const [file] = listModelFiles(cacheDirectory, CHECKPOINT);
  return Object.assign(hub, {
    file,
    cacheDirectory,
    received,
    ensure: (allowsDownload = true, onProgress = () => {}) => ensureModelFiles([file], allowsDownload, onProgress),
    readFile: () => readFileSync(file.path, "utf8"),
    listUrls: () => received.map(({ request }) => request.url),
    listFiles: () => readdirSync(path.dirname(file.path)).filter((name) => !name.endsWith(".lock")),
  });
}

test("downloads the pinned commit once, also for two callers at a time", async () => {
  const hub = await startHub();
  const onProgress = vi.fn();
  await Promise.all([hub.ensure(true, onProgress), hub.ensure()]);
  await hub.ensure();
  expect([hub.readFile(), hub.listUrls(), hub.listFiles()]).toEqual([BODY, [PINNED_URL], ["weights"]]);
  expect(onProgress).toHaveBeenLastCalledWith(BODY.length, BODY.length);
});

test.each([
  ["a 404", (response) => response.writeHead(404).end()],
  ["an HTML page", (response) => response.end("<html>")],
  ["other bytes", (response) => response.end(DAMAGED_BODY)],
])("falls back to main when the commit gives %s", async (_, replyToPinned) => {
  const hub = await startHub((response, request) =>
    (request.url === MAIN_URL ? sendBody : replyToPinned)(response, request),
  );
  await hub.ensure();
  expect([hub.readFile(), hub.listUrls()]).toEqual([BODY, [PINNED_URL, MAIN_URL]]);
});

test("keeps nothing of a file with the wrong checksum", async () => {
  const hub = await startHub((response) => response.end(DAMAGED_BODY));
  await expect(hub.ensure()).rejects.toThrow(/download of weights failed: .* wrong checksum/);
  expect(hub.listFiles()).toEqual([]);
});

test("keeps retrying while each attempt adds bytes", async () => {
  const hub = await startHub((response, request) => {
    const offset = getOffset(request);
    response.writeHead(offset ? 206 : 200).write(BODY.slice(offset, offset + 2000));
    response.end();
  });
  await hub.ensure();
  expect([hub.readFile(), hub.received.length]).toEqual([BODY, 5]);
});

test.each([
  ["resumes it", BODY, [4000]],
  ["starts again if its bytes were wrong", DAMAGED_BODY, [4000, 0]],
])("a stalled body times out, and the next run %s", async (_, firstBody, expectedOffsets) => {
  const stall = (response, request) =>
    response.writeHead(getOffset(request) ? 206 : 200).write(firstBody.slice(getOffset(request), 4000));
  const hub = await startHub(stall, { HF_HUB_DOWNLOAD_TIMEOUT: "0.5" });
  await expect(hub.ensure()).rejects.toThrow("sent nothing for 0.5 s");

  vi.stubEnv("HF_HUB_DOWNLOAD_TIMEOUT", "");
  hub.reply = sendBody;
  hub.received.length = 0;
  await hub.ensure();
  expect([hub.readFile(), hub.received.map(({ request }) => getOffset(request))]).toEqual([BODY, expectedOffsets]);
});

test("sends HF_TOKEN to the hub, and not to the host that it redirects to", async () => {
  const cdn = await startRecordingServer(sendBody);
  const hub = await startHub((response) => response.writeHead(302, { location: cdn.url }).end(), {
    HF_TOKEN: "hf_test\n",
  });
  await hub.ensure();
  expect([hub, cdn].map(({ received }) => received[0].request.headers.authorization)).toEqual([
    "Bearer hf_test",
    undefined,
  ]);
});

test("HF_HUB_OFFLINE makes no request, and still uses a file that is there", async () => {
  const hub = await startHub(sendBody, { HF_HUB_OFFLINE: "1" });
  await expect(hub.ensure()).rejects.toThrow("HF_HUB_OFFLINE is set");
  expect(hub.received).toEqual([]);
  vi.stubEnv("HF_HUB_OFFLINE", "0");
  await hub.ensure();
  vi.stubEnv("HF_HUB_OFFLINE", "TRUE");
  await expect(hub.ensure()).resolves.toBeUndefined();
});

test("a verified file that is damaged with its size and mtime kept is refused, and then repaired", async () => {
  const hub = await startHub();
  await hub.ensure();
  utimesSync(hub.file.path, 1000, 1000);
  await hub.ensure();
  writeFileSync(hub.file.path, DAMAGED_BODY);
  utimesSync(hub.file.path, 1000, 1000);
  await expect(hub.ensure(false)).rejects.toThrow("weights is missing or corrupt");
  await hub.ensure();
  expect(hub.readFile()).toBe(BODY);
});

test("an unchanged file is hashed again only once its stamp is a week old", async () => {
  const hub = await startHub();
  await hub.ensure();
  await setTimeout(50);
  await hub.ensure();
  const stampDirectory = path.join(hub.cacheDirectory, "ragcause", "verified");
  const getStampTime = () => statSync(path.join(stampDirectory, readdirSync(stampDirectory)[0])).mtimeMs;
  const stampedAt = getStampTime();
  await setTimeout(50);
  await hub.ensure();
  expect(getStampTime()).toBe(stampedAt);
  vi.spyOn(Date, "now").mockReturnValue(stampedAt + 8 * 86_400_000);
  await hub.ensure();
  expect(getStampTime()).toBeGreaterThan(stampedAt);
});

test("a write to a file that is in use is detected", async () => {
  const hub = await startHub();
  await hub.ensure();
  utimesSync(hub.file.path, 1000, 1000);
  const assertUnchanged = createChangeGuard([hub.file]);
  expect(assertUnchanged).not.toThrow();
  writeFileSync(hub.file.path, DAMAGED_BODY);
  expect(assertUnchanged).toThrow("changed while it was in use");
});
