import { expect, test } from "vitest";
import { encodeProtobufExport, buildRagSpans } from "@/e2e/otlp";
import { pinBatchToProject } from "@/lib/ingest/otlp/resource-project";
import { scanProtobuf } from "@/lib/ingest/otlp/scan-protobuf";
import { maskBatch } from "./mask-batch";
import { maskRecord } from "./mask-record";
import { maskText } from "./mask-text";
import { createMask, MASKING_SETTING } from "./masking";

const maskByDefault = createMask(MASKING_SETTING.schema.parse({}), "secret");
const maskStrictly = createMask(
  { emails: true, phones: true, cards: true, patterns: [String.raw`CUST-\d+`] },
  "secret",
);
const RANDOM_TOKEN = "Zq7xK2mV9pL4wR8nT3bY6cH1";

/** A request with these attributes, as it would be stored. */
function getStoredSpanText(root: object) {
  const { groups } = maskBatch(
    scanProtobuf(encodeProtobufExport(buildRagSpans("ab".repeat(16), { root }))),
    () => maskByDefault,
  );
  return groups[0].spans[0].bytes.toString();
}

test.each([
  { "http.request.header.authorization": { arrayValue: { values: [{ stringValue: `Bearer ${RANDOM_TOKEN}` }] } } },
  { "http.request.header.x-api-key": RANDOM_TOKEN },
  { "http.request.header.cookie": `session=${RANDOM_TOKEN}` },
  { "llm.invocation_parameters": JSON.stringify({ api_key: RANDOM_TOKEN, max_tokens: 5 }) },
  { metadata: JSON.stringify({ inner: JSON.stringify({ headers: { Authorization: `Basic ${RANDOM_TOKEN}` } }) }) },
  { metadata: `{'openai_api_key': '${RANDOM_TOKEN}'}` },
  { "exception.message": `Incorrect API key provided: sk-proj-${RANDOM_TOKEN}.` },
  { "url.full": `https://example.com/v1?api_key=${RANDOM_TOKEN}&q=1` },
  { "db.connection_string": `postgres://app:${RANDOM_TOKEN}@db/shop` },
  { note: `-----BEGIN RSA PRIVATE KEY-----\n${RANDOM_TOKEN}\n-----END RSA PRIVATE KEY-----` },
])("the credential in %o is masked by default", (root) => {
  expect(getStoredSpanText(root)).toContain("‹credential›");
  expect(getStoredSpanText(root)).not.toContain(RANDOM_TOKEN);
});

const BASE62 = `${RANDOM_TOKEN}aB5dE8fG1hJ4kM7nP0qR3sT6uV9wX2yZ`.repeat(3);
const HEX = "9f86d081884c7d659a2feaa0c55ad015".repeat(2);

test.each([
  ["https://acct.blob.core.windows.net/c/a.pdf?sv=2024-11-04&sp=r&sig=", `${RANDOM_TOKEN}%2Bx%3D`, "&se=2026-01-01"],
  ["https://b.s3.amazonaws.com/a.pdf?X-Amz-Expires=60&X-Amz-Signature=", HEX, ""],
  ["https://b.s3.amazonaws.com/a.pdf?a=1&amp;X-Amz-Security-Token=", `${RANDOM_TOKEN}%2F${RANDOM_TOKEN}`, "&amp;b=2"],
  ["https://storage.googleapis.com/b/a.pdf?X-Goog-Credential=", "robot%40project.example%2F20260101", "&b=2"],
  ["See https://example.com/file?token=", "abcdefXYZ", "."],
  ["https://app.azurewebsites.net/api/run?code=", `${RANDOM_TOKEN}_x==`, ""],
  ["https://hooks.slack.com/services/", `T024BE7LD/B024BE7LH/${RANDOM_TOKEN}`, ""],
  ["https://discord.com/api/webhooks/", `1029384756/${RANDOM_TOKEN}`, ""],
  ["AccountName=shop;AccountKey=", `${RANDOM_TOKEN}+/${RANDOM_TOKEN}==`, ";EndpointSuffix=core.windows.net"],
  ["Password=", "Hunter2!x", ""],
  ["Server=db;User Id=sa;Password=", "hunter", ";Encrypt=true"],
  ["Uid=sa;Pwd=", "p@ss", ";"],
  ["My password: ", "Hunter2!x", ". Is it wrong?"],
  ["connect(user='sa', password='", "hunter", "')"],
  ["export GITEA_TOKEN=", HEX, ""],
  ...[
    `npm_${BASE62.slice(0, 36)}`,
    `xai-${BASE62.slice(0, 80)}`,
    `tvly-${BASE62.slice(0, 32)}`,
    `tvly-dev-${BASE62.slice(0, 32)}`,
    `SG.${BASE62.slice(0, 22)}.${BASE62.slice(0, 14)}-${BASE62.slice(0, 14)}-${BASE62.slice(0, 13)}`,
    // Only secretlint has the following formats.
    `lin_api_${BASE62.slice(0, 40)}`,
    `ntn_12345678901${BASE62.slice(0, 35)}`,
    `shpat_${HEX.slice(0, 32)}`,
    `rk_live_${RANDOM_TOKEN}`,
    `dapi${HEX.slice(0, 32)}`,
    `hvs.${BASE62.slice(0, 95)}`,
    `dckr_pat_${BASE62.slice(0, 27)}`,
    `glsa_${BASE62.slice(0, 32)}_${HEX.slice(0, 8)}`,
    `tskey-auth-${BASE62.slice(0, 12)}-${BASE62.slice(0, 32)}`,
  ].flatMap((token) => [
    ["", token, ""],
    [String.raw`secretlint-disable\n`, token, ", it said."],
  ]),
])("in %s%s%s only the credential is masked, also behind the pre-filter", (prefix, secret, suffix) => {
  const [text, expected] = [prefix + secret + suffix, `${prefix}‹credential›${suffix}`];
  expect(maskByDefault(text)).toBe(expected);
  expect(maskByDefault(expected)).toBe(expected);
  expect(getStoredSpanText({ note: text })).toContain(expected);
  expect(getStoredSpanText({ note: JSON.stringify({ text }) })).toContain(JSON.stringify({ text: expected }));
});

test.each([
  "Forgot your password? Reset it at https://example.com/account/reset?step=2.",
  "Password: at least 12 characters, with 1 digit.",
  "Change your password: example.com/account/security-2fa",
  "Create an API key: /settings/developers/v2/keys",
  "Send the header Authorization: Bearer YOUR_API_KEY, or set api_key=<your key>.",
  "client = Client(api_key=os.environ['API_KEY'])",
  "Your API key starts with sk- and is shown once. A secret: keep it safe.",
  "The task-management-overview-2024-edition explains cookie: consent.",
  JSON.stringify({ max_tokens: 100, password: "Choose a long one", cookie: "A small file" }),
  "Connect with Server=db;Password=<password>; or Password=${DB_PASSWORD}, or password='YOUR_PASSWORD'.",
  "login(password=os.environ['PW1']), login(password=new_password), PWD=/home/user1",
  "Password: 12-character minimum. **Password:** required! Wrong password: retry!",
  "See /blog/xai-explainable-models-overview-2024, npm_config_registry_v2_mirror and /shop?code=SUMMER2026&key=a.pdf",
  JSON.stringify({ token: "Hello", id: "chatcmpl-Zq7xK2mV9pL4wR8nT3bY6cH1", created: 4155550132 }),
  "At 1790000000 or 1790000000000, 2025-03-04 12 or 2024-2025, host 192.168.100.200 scored 0.612345678.",
  "It cost 612 345 678 €, $612 345 678 or 1 612 345 678. Order 4417 is one of 12345678 with EAN 4006381333931.",
  "Order 1234567890123456 of 03/04/2025 12:30 costs $1,299.00, version 10.20.3000, ISBN 978-3-16-148410-0.",
])("help text is left alone: %s", (text) => {
  expect(maskText(text, maskStrictly)).toBe(text);
});

test.each([
  ["Jo.Ann@Example.com", "jo.ann@example.com", "other@example.com"],
  ["+44 20 7946 0958", "020 7946 0958", "020 7946 0959"],
  ["(415) 555-0132", "415.555.0132", "415-555-0133"],
  ["4155550132", "+1 415 555 0132", "4155550133"],
  ["447700900123", "44 7700 900123", "447700 900124"],
  ["0044 7700 900123", "+44 7700 900123", "0044 7700 900124"],
  ["612 34 56 78", "+34 612 345 678", "912 34 56 78"],
  ["98765 43210", "+91 98765 43210", "138 0013 8000"],
  ["(11) 91234-5678", "+55 11 91234-5678", "20 12 34 56"],
  ["4242 4242 4242 4242", "4242-4242-4242-4242", "4111 1111 1111 1111"],
  ["020\u00a07946\u00a00958", "020\u20117946\u20110958", "06.12.34.56.78"],
  ["4242.4242.4242.4242", "4242\u00a04242\u00a04242\u00a04242", "3782 822463 10005"],
  ["jo%40example.com", "jo@example.com", "al%40example.com"],
  ["CUST-1", "CUST-1", "CUST-2"],
])("%s gets one mask however it is written, and another value gets another", (value, equivalent, other) => {
  expect(maskStrictly(value)).toMatch(/^‹\w+ \d+›$/);
  expect(maskStrictly(equivalent)).toBe(maskStrictly(value));
  expect(maskStrictly(other)).not.toBe(maskStrictly(value));
  expect(maskByDefault(value)).toBe(value);
  expect(maskStrictly(maskStrictly(value))).toBe(maskStrictly(value));
  // In JSON, and after a line break as Python prints it.
  expect(JSON.parse(maskText(JSON.stringify([`a\n${value}`]), maskStrictly))).toEqual([`a\n${maskStrictly(value)}`]);
  expect(maskStrictly(String.raw`['a\n${value}']`)).toBe(String.raw`['a\n${maskStrictly(value)}']`);
});

test.each([
  "4111 1111 1111 1111 12/27",
  "4111111111111111 123",
  "4111 1111 1111 1111 03 29",
  "card no.4111111111111111",
])("the card in %s is masked", (text) => expect(maskStrictly(text)).toContain(maskStrictly("4111111111111111")));

test.each(["+44 20 7946 0958", "98765 43210", "612 34 56 78", "4155550132"])(
  "a number after %s is not part of its mask",
  (phone) => expect(maskStrictly(`Call ${phone} 24 hours a day.`)).toBe(`Call ${maskStrictly(phone)} 24 hours a day.`),
);

test("a phone number that JSON holds as an integer is masked", () => {
  expect(JSON.parse(maskText('{"mobile": 4155550132}', maskStrictly))).toEqual({ mobile: maskStrictly("4155550132") });
});

test("a record is masked at any depth, except in its generated fields", () => {
  const record = { id: "CUST-1", turns: [{ text: "CUST-1" }], count: 1, metadata: { id: "CUST-1", "CUST-1": null } };
  const tag = maskStrictly("CUST-1");
  expect(maskRecord(record, maskStrictly, ["id"])).toEqual({
    id: "CUST-1",
    turns: [{ text: tag }],
    count: 1,
    metadata: { id: tag, [tag]: null },
  });
});

test("a truncated resource cannot consume the appended project attribute", () => {
  const batch = scanProtobuf(encodeProtobufExport(buildRagSpans("ab".repeat(16))));
  const pinLength = pinBatchToProject(batch, "own").groups[0].resource.length - batch.groups[0].resource.length;
  batch.groups[0].resource = Buffer.concat([batch.groups[0].resource, Buffer.of(0x7a, pinLength)]);
  expect(() => pinBatchToProject(batch, "own")).toThrow("out of range");
});
