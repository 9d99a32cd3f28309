import { once } from "node:events";
import { createServer, type Server } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { runCliWithEnv } from "./cli";
import { encodeJsonExport, generateTraceId, postOtlp, buildRagSpans } from "./otlp";
import { createTempDirectory, startTestServer } from "./test-server";
import { callApiOrThrow } from "./auth-client";
import { SUPPORTED_EXCHANGE, sendAnswers, UNSUPPORTED_EXCHANGE } from "./send-answers";

/** On loopback, but not one of the addresses that always bypass a proxy. */
const REMOTE_HOST = "127.0.0.2";

async function listenOnFreePort(server: Server, host: string) {
  await once(server.listen(0, host), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return `${host}:${server.address().port}`;
}

/** A proxy that answers each request itself and refuses each tunnel, and a target that records direct requests. */
async function startProxyAndTarget() {
  const [proxiedUrls, directUrls]: string[][] = [[], []];
  const createRecorder = (urls: string[]) =>
    createServer((request, response) => {
      urls.push(request.url);
      request.resume();
      response.end();
    });
  const proxyServer = createRecorder(proxiedUrls).on("connect", ({ url }, socket) => {
    proxiedUrls.push(`CONNECT ${url}`);
    socket.on("error", () => {}).end("HTTP/1.1 403 Forbidden\r\n\r\n");
  });
  const [proxy, target] = [
    await listenOnFreePort(proxyServer, "127.0.0.1"),
    await listenOnFreePort(createRecorder(directUrls), REMOTE_HOST),
  ];
  const env = { http_proxy: "", https_proxy: "", no_proxy: "", NO_PROXY: "" };
  return {
    proxied: proxiedUrls,
    direct: directUrls,
    proxy,
    target,
    env: { ...env, HTTP_PROXY: `http://${proxy}`, HTTPS_PROXY: `http://${proxy}` },
  };
}

test("the main thread, the background thread and the exporter use the proxy", async () => {
  const { proxied: proxiedUrls, direct: directUrls, target, env } = await startProxyAndTarget();
  const dataDirectory = createTempDirectory();
  const firstServer = await startTestServer({ data: dataDirectory, env });
  await sendAnswers(firstServer, Array(60).fill(SUPPORTED_EXCHANGE), { "service.version": "1" });
  await sendAnswers(firstServer, Array(30).fill(UNSUPPORTED_EXCHANGE), { "service.version": "2" });
  await callApiOrThrow(firstServer, "PUT /settings/alerts?project=shop", { url: `http://${target}/hook` });
  await callApiOrThrow(firstServer, "POST /alerts/test?project=shop", {});
  expect(proxiedUrls.splice(0)).toContain(`http://${target}/hook`);
  await firstServer.stop();

  // The background thread looks for alerts as it starts.
  await startTestServer({ data: dataDirectory, env: { ...env, OTEL_EXPORTER_OTLP_ENDPOINT: `http://${target}` } });
  await expect.poll(() => proxiedUrls).toContain(`http://${target}/hook`);
  await expect.poll(() => proxiedUrls).toContain(`http://${target}/v1/traces`);
  expect(directUrls).toEqual([]);
});

test("the model's process downloads through the proxy", async () => {
  const { proxied: proxiedUrls, target, env } = await startProxyAndTarget();
  const modelEnv = {
    RAGCAUSE_MODELS: "",
    HF_HUB_OFFLINE: "",
    HF_ENDPOINT: `https://${target}`,
    XDG_CACHE_HOME: createTempDirectory(),
  };
  await startTestServer({ env: { ...env, ...modelEnv }, quiet: true });
  await expect.poll(() => proxiedUrls).toContain(`CONNECT ${target}`);
});

test("a server reaches its own intake directly, on any --host", async () => {
  const { proxied: proxiedUrls, env } = await startProxyAndTarget();
  const server = await startTestServer({ env, args: ["--host", REMOTE_HOST] });
  expect((await postOtlp(server.url, encodeJsonExport(buildRagSpans(generateTraceId())))).status).toBe(200);
  expect((await server.waitUntilIdle()).answers).toBe(1);
  expect(proxiedUrls).toEqual([]);
});

test("a command uses the proxy, except for NO_PROXY, and names an invalid variable", async () => {
  const { proxied: proxiedUrls, direct: directUrls, proxy, target, env } = await startProxyAndTarget();
  const runExplain = (extraEnv: object) =>
    runCliWithEnv({ ...env, ...extraEnv }, "explain", generateTraceId(), "--url", `http://${target}`);
  await runExplain({ HTTP_PROXY: proxy });
  expect([proxiedUrls.splice(0).length, directUrls.length]).toEqual([1, 0]);
  await runExplain({ NO_PROXY: `example.com, ${REMOTE_HOST}` });
  expect([proxiedUrls.length, directUrls.length]).toEqual([0, 1]);
  expect(await runExplain({ HTTPS_PROXY: `ftp://user:secret@${proxy}` })).toMatchObject({
    code: 2,
    stderr: "ragcause: HTTPS_PROXY must be a URL such as http://proxy.example.com:3128.\n",
  });
});
