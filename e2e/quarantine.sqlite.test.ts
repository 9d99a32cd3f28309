import { expect, test } from "vitest";
import { generateTraceId, buildRagSpans, sendSpans } from "./otlp";
import { startSharedServer } from "./shared-server";
import { openSqliteClient } from "./sqlite";

const server = await startSharedServer({ quiet: true });

test("an answer that cannot be stored is quarantined with its reason, and blocks no other answer", async () => {
  const [validTraceId, partlyStorableTraceId, unstorableTraceId] = [
    generateTraceId(),
    generateTraceId(),
    generateTraceId(),
  ];
  const client = openSqliteClient(server.data, true);
  client.exec(`create trigger refuse before insert on answers
    when new.trace_id = '${unstorableTraceId}' or (new.trace_id = '${partlyStorableTraceId}' and new.outcome = 'checked')
    begin select raise(abort, 'refused'); end`);
  client.close();
  await sendSpans(
    server,
    [unstorableTraceId, partlyStorableTraceId, validTraceId].flatMap((traceId) => buildRagSpans(traceId)),
  );

  expect((await server.getAnswerByTraceId(validTraceId)).diagnosis.cause).toBe("none");
  expect((await server.getAnswerByTraceId(partlyStorableTraceId)).diagnosis).toMatchObject({
    cause: "undetermined",
    reason: expect.stringContaining("could not be stored"),
  });
  expect(await server.waitUntilIdle()).toMatchObject({ spans: 9, answers: 2 });
  expect(await (await fetch(`${server.url}/api/v1/metrics`)).text()).toContain("ragcause_traces_set_aside 2");
  expect(server.log()).not.toContain("efunds");
});
