import { expect, test } from "vitest";
import { startRecordingServer } from "./local-server";
import { createOpenAiModel } from "./model";

const messages = [{ role: "user", content: "Hello" }];

test("posts a chat completion, and reads its text and tokens", async () => {
  const reply = { choices: [{ message: { content: "Hi" } }], usage: { prompt_tokens: 5, completion_tokens: 1 } };
  const { url, received } = await startRecordingServer((response) => response.end(JSON.stringify(reply)));
  const completion = await createOpenAiModel({ baseUrl: `${url}/v1/`, model: "small", apiKey: "key" }).complete(
    messages,
  );

  expect(completion).toEqual({ text: "Hi", tokens: { input: 5, output: 1 } });
  expect(received[0].request).toMatchObject({ url: "/v1/chat/completions", headers: { authorization: "Bearer key" } });
  expect(JSON.parse(received[0].body)).toEqual({ model: "small", messages });
});

test("times out on an endpoint that never responds", async () => {
  const { url } = await startRecordingServer(() => {});
  await expect(createOpenAiModel({ baseUrl: url, model: "small", timeoutMs: 50 }).complete(messages)).rejects.toThrow(
    /timeout/,
  );
});

test.each([
  [401, '{"error":{"message":"Wrong key: secret"}}', /answered 401 Unauthorized$/],
  [200, '{"choices":[]}', /not a chat completion/],
])("explains a %i reply of %s", async (status, body, message) => {
  const { url } = await startRecordingServer((response) => response.writeHead(status).end(body));
  await expect(createOpenAiModel({ baseUrl: url, model: "small" }).complete(messages)).rejects.toThrow(message);
});
