import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { startRecordingServer } from "./local-server";

const runAskCommand = (url, env = {}) =>
  promisify(execFile)(
    process.execPath,
    ["--import", "tsx", `${import.meta.dirname}/ask.ts`, "--url", url, "Can I get a refund?"],
    { env },
  );

test("prints the endpoint's answer and a link to the trace that it sent", async () => {
  const content = "You can get a full refund within 14 days [1].";
  const modelServer = await startRecordingServer((response) =>
    response.end(JSON.stringify({ choices: [{ message: { content } }] })),
  );
  const ragcauseServer = await startRecordingServer();
  const { stdout } = await runAskCommand(ragcauseServer.url, {
    OPENAI_BASE_URL: modelServer.url,
    OPENAI_MODEL: "small",
  });

  expect(stdout).toContain(`${content}\n\nWritten by small.\n${ragcauseServer.url}/answers?project=help-centre&q=`);
  expect(ragcauseServer.received[0].body.toString("hex")).toContain(/q=([0-9a-f]{32})/.exec(stdout)[1]);
});

test("keeps the scripted answer, and fails, when the trace is refused", async () => {
  const { url } = await startRecordingServer((response) => response.writeHead(400).end());
  await expect(runAskCommand(url)).rejects.toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/Written by scripted-writer\.\n$/),
    stderr: expect.stringContaining("The trace did not reach ragcause"),
  });
});
