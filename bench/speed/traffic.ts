import protobuf from "protobufjs";
import { ResourceMessage, SpanMessage } from "@/lib/ingest/otlp/messages";
import { scanProtobuf } from "@/lib/ingest/otlp/scan-protobuf";

// Synthetic English help-centre traffic: 7 spans and about 18 KB per trace.

const splitWords = (list: string): string[] => list.split(" ");
const NOUNS = splitWords(
  "invoice backup folder device password refund export archive report contract shipment voucher licence workspace calendar payment address receipt ticket webhook dashboard template signature subscription warranty battery printer router sensor parcel policy claim booking upgrade discount account profile message album locker",
);
const ADJECTIVES = splitWords(
  "shared annual monthly archived encrypted express personal guest offline premium regional scheduled temporary verified bulk custom digital returned pending trial",
);
const VERBS = splitWords(
  "renew cancel restore download approve transfer share replace verify schedule merge rename lock return update register review suspend",
);
const ACTORS = splitWords(
  "owner administrator customer reviewer courier manager supplier technician accountant member",
);
const UNITS = splitWords("days hours weeks minutes months");
const MENU_NAMES = splitWords("Settings Billing Security Storage Orders Reports Support Devices");
const PROJECTS = ["support", "support", "support", "support", "support", "support", "sales", "handbook"];

export interface TrafficSample {
  traceId: string;
  project: string;
  release: string;
  question: string;
  answer: string;
  chunks: { id: string; text: string; title: string }[];
  /** Added to the root span's attributes. */
  rootAttributes?: Fields;
  promptVersion?: string;
  /** The default is three seconds ago. */
  startMs?: number;
  /** Makes the sample a turn of this session. Its own `traceId` then only determines its span ids. */
  turn?: { traceId: string; parentSpanId: string };
}

type Fields = Record<string, string | number>;
const toOtlpAttributes = (fields: Fields): object[] =>
  Object.entries(fields).map(([key, value]) => ({
    key,
    value: typeof value === "string" ? { stringValue: value } : { doubleValue: value },
  }));

/** Deterministic for a given `seed`. The release changes every `releaseEvery` answers. */
export class TrafficGenerator {
  private count = 0;
  private readonly corpus: { topic: string; sentences: string[] }[];

  constructor(
    private seed = 1,
    private readonly releaseEvery = 2000,
  ) {
    const trafficSeed = seed;
    this.seed = 7;
    this.corpus = Array.from({ length: 5000 }, () => {
      const topic = `${this.pickRandomItem(ADJECTIVES)} ${this.pickRandomItem(NOUNS)}`;
      return { topic, sentences: Array.from({ length: 8 }, () => this.generateSentence(topic)) };
    });
    this.seed = trafficSeed;
  }

  private generateIntBelow(n: number): number {
    this.seed = (this.seed * 48_271) % 2_147_483_647;
    return this.seed % n;
  }

  private pickRandomItem<T>(items: T[]): T {
    return items[this.generateIntBelow(items.length)] as T;
  }

  private generateSentence(topic: string): string {
    const [action, actor, otherNoun, duration] = [
      this.pickRandomItem(VERBS),
      this.pickRandomItem(ACTORS),
      this.pickRandomItem(NOUNS),
      `${2 + this.generateIntBelow(90)} ${this.pickRandomItem(UNITS)}`,
    ];
    return this.pickRandomItem([
      `The ${actor} can ${action} the ${topic} within ${duration}, and the ${otherNoun} stays as it is until then.`,
      `To ${action} your ${topic}, open ${this.pickRandomItem(MENU_NAMES)} and choose the ${otherNoun} that it belongs to from the list.`,
      `If the ${otherNoun} is older than ${duration}, the ${actor} must ${action} the ${topic} before it can be used.`,
      `It costs ${5 + this.generateIntBelow(400)} euros to ${action} the ${topic}, which is added to the next ${otherNoun} of the ${actor}.`,
      `We keep each ${topic} for ${duration} after you ${action} it, and then tell the ${actor} about the ${otherNoun}.`,
    ]);
  }

  /** About one answer in eight has a changed number, an invented sentence or a refusal. */
  generateSample(chunkCount = 5 + this.generateIntBelow(6)): TrafficSample {
    const ids = [...new Set(Array.from({ length: chunkCount }, () => this.generateIntBelow(this.corpus.length)))];
    const pages = ids.map((id) => this.corpus[id] ?? { topic: "", sentences: [] });
    const { topic, sentences } = this.pickRandomItem(pages.slice(0, 3));
    const firstSentenceIndex = this.generateIntBelow(4);
    const answerSentences = sentences
      .slice(firstSentenceIndex, firstSentenceIndex + 3 + this.generateIntBelow(3))
      .map((text) => text.replace("which is added to", "and that goes on").replace("stays as it is", "is unchanged"));
    const defectKind = this.generateIntBelow(24);
    if (defectKind === 0) answerSentences[0] = answerSentences[0]?.replace(/\d+/, "997") ?? "";
    if (defectKind === 1)
      answerSentences.push(
        `Our Lisbon office also gives every caller a free ${this.pickRandomItem(NOUNS)} worth 999 dollars.`,
      );
    if (defectKind === 2)
      answerSentences.splice(0, answerSentences.length, "I don't have enough information to answer that.");
    const action = VERBS.find((verb) => sentences[firstSentenceIndex]?.includes(verb));
    return {
      traceId: Array.from({ length: 8 }, () => this.generateIntBelow(65_536).toString(16).padStart(4, "0")).join(""),
      project: PROJECTS[Math.floor(this.count / 73) % PROJECTS.length] ?? "",
      release: `1.${Math.floor(this.count++ / this.releaseEvery)}.0`,
      question: this.pickRandomItem([
        `How do I ${action} my ${topic}?`,
        `Can the ${this.pickRandomItem(ACTORS)} ${action} a ${topic}, and when?`,
        `What happens when I ${action} the ${topic}?`,
      ]),
      answer: answerSentences.join(" "),
      chunks: pages.map((page, i) => ({
        id: `chunk-${ids[i]}`,
        title: `About the ${page.topic}`,
        text: page.sentences.join(" "),
      })),
    };
  }

  /** Encodes the sample's spans as protobuf, with the root last. `extraSpans` adds that many filler spans. */
  spans(
    {
      traceId,
      question,
      answer,
      chunks,
      rootAttributes,
      promptVersion,
      turn,
      startMs = Date.now() - 3000,
    }: TrafficSample,
    extraSpans = 0,
  ): Uint8Array[] {
    const start = BigInt(startMs) * 1_000_000n;
    // From 90 ms to 2.5 s, varying with the trace id.
    const rootDurationNs = Math.round((9 + extraSpans) * 1e7 + 2.4e9 * (parseInt(traceId.slice(-4), 16) / 65_536) ** 3);
    const buildSpanId = (n: number): Buffer =>
      Buffer.from(traceId.slice(0, 12) + n.toString(16).padStart(4, "0"), "hex");
    const encodeSpan = (n: number, name: string, kind: string, fields: Fields): Uint8Array =>
      SpanMessage.encode(
        SpanMessage.fromObject({
          traceId: Buffer.from(turn?.traceId ?? traceId, "hex"),
          spanId: buildSpanId(n),
          parentSpanId: n > 1 ? buildSpanId(1) : turn && Buffer.from(turn.parentSpanId, "hex"),
          name,
          startTimeUnixNano: String(start + BigInt(n * 1e7)),
          endTimeUnixNano: String(start + BigInt(n > 1 ? n * 1e7 + 9e6 : rootDurationNs)),
          attributes: toOtlpAttributes({ "openinference.span.kind": kind, ...fields }),
        }),
      ).finish();
    const buildDocumentFields = (prefix: string, fields: (chunk: TrafficSample["chunks"][number]) => Fields): Fields =>
      Object.fromEntries(
        chunks.flatMap((chunk, i) =>
          Object.entries({ id: chunk.id, score: 0.9 - i / 300, ...fields(chunk) }).map(([key, value]) => [
            `${prefix}.${i}.document.${key}`,
            value,
          ]),
        ),
      );
    return [
      encodeSpan(2, "rewrite_query", "CHAIN", { "input.value": question, "output.value": question }),
      encodeSpan(3, "embed_query", "EMBEDDING", { "embedding.embeddings.0.embedding.text": question }),
      encodeSpan(4, "retrieve", "RETRIEVER", {
        "input.value": question,
        ...buildDocumentFields("retrieval.documents", ({ text, title }) => ({
          content: text,
          metadata: JSON.stringify({ title }),
        })),
      }),
      encodeSpan(5, "rerank", "RERANKER", {
        "reranker.query": question,
        ...buildDocumentFields("reranker.output_documents", () => ({})),
      }),
      encodeSpan(6, "generate", "LLM", {
        "llm.model_name": `model-${this.generateIntBelow(3)}`,
        "llm.prompt_template.version": promptVersion ?? `v${this.generateIntBelow(2)}`,
        "llm.cost.total": answer.length / 1e5,
        "llm.input_messages.0.message.role": "system",
        "llm.input_messages.0.message.content":
          "You answer questions for a help centre. Use only the context. If it lacks the answer, say so. Keep to 150 words.",
        "llm.input_messages.1.message.role": "user",
        "llm.input_messages.1.message.content": `Context:\n${chunks.map(({ text }, i) => `[${i + 1}] ${text}`).join("\n\n")}\n\nQuestion: ${question}`,
        "llm.output_messages.0.message.role": "assistant",
        "llm.output_messages.0.message.content": answer,
      }),
      encodeSpan(7, "check_output", "GUARDRAIL", { "output.value": "pass" }),
      ...Array.from({ length: extraSpans }, (_, i) => encodeSpan(8 + i, "query", "CHAIN", {})),
      encodeSpan(1, "answer", "CHAIN", {
        "input.value": question,
        "output.value": answer,
        route: this.pickRandomItem(["billing", "account", "orders"]),
        "session.id": `s-${this.generateIntBelow(1e5)}`,
        "user.id": `u-${this.generateIntBelow(1e4)}`,
        ...rootAttributes,
      }),
    ];
  }

  /** One export request. The default is the 511 spans that fit an exporter's batch. */
  buildProtobufRequest(
    samples: TrafficSample[] = Array.from({ length: 73 }, () => this.generateSample()),
    extraSpans = 0,
  ): Buffer<ArrayBuffer> {
    const labels = { "service.name": samples[0]?.project ?? "", "service.version": samples[0]?.release ?? "" };
    const resource = ResourceMessage.encode(
      ResourceMessage.fromObject({ attributes: toOtlpAttributes(labels) }),
    ).finish();
    const writer = protobuf.Writer.create().uint32(10).fork().uint32(10).bytes(resource).uint32(18).fork();
    for (const sample of samples) for (const span of this.spans(sample, extraSpans)) writer.uint32(18).bytes(span);
    return Buffer.from(writer.ldelim().ldelim().finish());
  }

  buildJsonRequest(): Buffer<ArrayBuffer> {
    const decodeToJson = (type: protobuf.Type, bytes: Buffer): object =>
      type.toObject(type.decode(bytes), { longs: String, bytes: String });
    const resourceSpans = scanProtobuf(this.buildProtobufRequest()).groups.map(({ resource, spans }) => ({
      resource: decodeToJson(ResourceMessage, resource),
      scopeSpans: [{ spans: spans.map(({ bytes }) => decodeToJson(SpanMessage, bytes)) }],
    }));
    return Buffer.from(JSON.stringify({ resourceSpans }));
  }
}
