import * as fc from "fast-check";
import { expect, test, vi } from "vitest";
import { encodeJsonExport, encodeProtobufExport, generateTraceId, buildRagSpans } from "@/e2e/otlp";
import { createReceiver } from "./receiver";

const body = Buffer.from(encodeJsonExport(buildRagSpans(generateTraceId())));
const createRequest = (bytes = body, type = "application/json") => ({
  method: "POST",
  path: "/v1/traces",
  headers: { "content-type": type },
  body: [bytes],
});

test("acknowledges only after the commit, and responds with 503 while too many bytes are pending", async () => {
  const commits = [];
  const store = () => new Promise((commit) => commits.push(commit));
  const receive = createReceiver(store, { bodyBytes: body.length, pendingBytes: body.length * 2 });
  const acknowledged = vi.fn();
  const waiting = [receive(createRequest()).then(acknowledged), receive(createRequest()).then(acknowledged)];
  await expect.poll(() => commits.length).toBe(2);

  expect(await receive(createRequest())).toMatchObject({ status: 503, headers: { "retry-after": "1" } });
  expect(acknowledged).not.toHaveBeenCalled();

  for (const commit of commits) commit();
  await Promise.all(waiting);
  const retry = receive(createRequest());
  await expect.poll(() => commits.length).toBe(3);
  commits[2]();
  expect((await retry).status).toBe(200);
});

test.each(["address", "key"])(
  "an overloading sender leaves capacity for a sender with another %s",
  async (senderField) => {
    const commits = [];
    const store = () => new Promise((commit) => commits.push(commit));
    const receive = createReceiver(store, { bodyBytes: body.length, pendingBytes: body.length * 3 });
    const sendFrom = (name) =>
      receive({
        ...createRequest(),
        ...(senderField === "key" ? { headers: { ...createRequest().headers, "x-api-key": name } } : { address: name }),
      });
    const replies = ["10.0.0.1", "10.0.0.1", "10.0.0.1", "10.0.0.2", "10.0.0.2", "10.0.0.1"].map(sendFrom);
    await expect.poll(() => commits.length).toBe(4);
    for (const commit of commits) commit();
    expect((await Promise.all(replies)).map(({ status }) => status)).toEqual([200, 200, 200, 200, 503, 503]);
  },
);

test("a damaged body is stored or refused with a reason, never a crash", async () => {
  const receive = createReceiver(async () => {});
  const intact = encodeProtobufExport(buildRagSpans("ab".repeat(16)));
  const edits = fc.array(fc.tuple(fc.nat(intact.length - 1), fc.nat(255)), { minLength: 1, maxLength: 4 });
  await fc.assert(
    fc.asyncProperty(edits, async (changes) => {
      const bytes = Buffer.from(intact);
      for (const [offset, byte] of changes) bytes[offset] = byte;
      expect([200, 400]).toContain((await receive(createRequest(bytes, "application/x-protobuf"))).status);
    }),
    { seed: 1, numRuns: 500 },
  );
});
