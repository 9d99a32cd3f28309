import { brotliCompressSync } from "node:zlib";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { encodeJsonExport, buildRagSpans } from "@/e2e/otlp";
import { decodeResource, decodeSpan } from "./decode";
import { compressBody, decodeFragmentSpans, decompressBody, isLogFragment, packFragment } from "./fragment";
import { scanJson } from "./scan-json";

test("a fragment round-trips its spans, however their passages overlap", async () => {
  const text = fc.oneof(
    fc.string({ unit: "grapheme", maxLength: 200, size: "max" }),
    fc.nat(200).map((n) => "ab".repeat(n)),
  );
  await fc.assert(
    fc.property(fc.array(text, { maxLength: 6 }), text, (chunks, answer) => {
      const request = encodeJsonExport(buildRagSpans("ab".repeat(16), { chunks, answer }));
      const [{ resource, spans }] = scanJson(Buffer.from(request)).groups;
      const texts = new Map();
      const stored = decodeFragmentSpans(packFragment(resource, spans, texts), texts);
      expect(stored).toEqual(spans.map((span) => decodeSpan(span, decodeResource(resource))));
    }),
    { seed: 1, numRuns: 200 },
  );
});

test.each([
  ["spans", 1, false],
  ["logs", 2, true],
])("a body of %s is read in both the Brotli format of 0.1.0 and the current one", (kind, brotliCodec, isLog) => {
  const content = Buffer.from("Refunds take 14 days.");
  for (const body of [
    Buffer.concat([Buffer.of(brotliCodec), brotliCompressSync(content)]),
    compressBody(content, kind),
  ])
    expect([decompressBody(body), isLogFragment({ body })]).toEqual([content, isLog]);
});
