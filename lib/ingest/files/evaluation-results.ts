import { extractContentText } from "@/lib/assembly/conventions/messages";
import { isRecord, findNestedValue, parseRecord, toNonBlankString } from "@/lib/assembly/conventions/values";
import type { Attributes, AttributeValue } from "@/lib/ingest/otlp/span";
import { findColumnField } from "./columns";
import { listRecords } from "./trace-exports/exported-span";

/** Returns the flat records in one nested record of an evaluation tool, or undefined for another tool's record. */
type Flattener = (record: Attributes) => Attributes[] | undefined;

const readContent = (value: AttributeValue | undefined): string | null =>
  extractContentText(isRecord(value) ? value.content : value) || null;

function convertBedrockPassage({ content, location, metadata, name, score }: Attributes): Attributes {
  const source = findNestedValue(location, ["uri", "url"], toNonBlankString) ?? name;
  return {
    text: parseRecord(content)?.text ?? null,
    score: score ?? null,
    metadata: { ...parseRecord(metadata), ...(source && { source }) },
  };
}

function readBedrockMetrics(results: AttributeValue | undefined): Attributes {
  return Object.fromEntries(listRecords(results).map(({ metricName, result }) => [metricName, result ?? null]));
}

/** A RAG evaluation's dataset or output. In the output, each turn has its input under `inputRecord`. */
const flattenBedrockConversation: Flattener = ({ conversationTurns }) => {
  if (!Array.isArray(conversationTurns)) return undefined;
  const history: Attributes[] = [];
  return listRecords(conversationTurns).map((turn) => {
    const input = parseRecord(turn.inputRecord) ?? turn;
    const output = parseRecord(turn.output) ?? {};
    const passages = parseRecord(output.retrievedPassages ?? output.retrievedResults)?.retrievalResults;
    const record = {
      question: readContent(input.prompt),
      answer: output.text ?? null,
      chunks: passages ? listRecords(passages).map(convertBedrockPassage) : null,
      reference: listRecords(input.referenceResponses).map(readContent).join("\n") || null,
      goldChunks: input.referenceContexts ? listRecords(input.referenceContexts).map(readContent) : null,
      history: history.length ? [...history] : null,
      model: output.modelIdentifier ?? null,
      ...readBedrockMetrics(turn.results),
    };
    history.push(
      { role: "user", text: record.question },
      { role: "assistant", text: record.answer ?? record.reference },
    );
    return record;
  });
};

/** A Bedrock model evaluation's dataset or output. */
const flattenBedrockResponses: Flattener = (record) => {
  if (!Array.isArray(record.modelResponses)) return undefined;
  const input = parseRecord(record.inputRecord) ?? record;
  return listRecords(record.modelResponses).map(({ response, modelIdentifier }) => ({
    question: input.prompt ?? null,
    answer: response ?? null,
    reference: input.referenceResponse ?? null,
    model: modelIdentifier ?? null,
    ...readBedrockMetrics(parseRecord(record.automatedEvaluationResult)?.scores),
  }));
};

const flattenPromptfooResult: Flattener = (result) => {
  const variables = result.vars ?? (isRecord(result.testCase) ? result.testCase.vars : undefined);
  if (!isRecord(variables) || !("success" in result || "gradingResult" in result)) return undefined;
  const { output = null, metadata } = parseRecord(result.response) ?? {};
  const structured = Object.entries(parseRecord(output) ?? {});
  const findField = (entries: [string, AttributeValue][], field: string): AttributeValue | undefined =>
    entries.find(([key]) => findColumnField(key) === field)?.[1];
  const chunks = findField([...structured, ...Object.entries(parseRecord(metadata) ?? {})], "chunks");
  const provider = parseRecord(result.provider);
  // A test variable holds input to the run, so one named `answer` is the expected answer.
  const inputs = Object.entries(variables).map(([key, value]) => [
    findColumnField(key) === "answer" ? "reference" : key,
    value,
  ]);
  return [
    {
      ...Object.fromEntries(inputs),
      answer:
        findField(structured, "answer") ?? (output && typeof output === "object" ? JSON.stringify(output) : output),
      ...(chunks !== undefined && { chunks }),
      model: toNonBlankString(provider?.label) ?? provider?.id ?? null,
      success: result.success ?? null,
      score: result.score ?? null,
      ...parseRecord(result.namedScores),
      ...(result.error && { error: result.error }),
    },
  ];
};

/** The output file of `promptfoo eval`, which has the time of the run. */
const flattenPromptfooFile: Flattener = (file) => {
  const summary = isRecord(file.results) ? file.results : file;
  if (!Array.isArray(summary.results) || typeof summary.timestamp !== "string") return undefined;
  const records = listRecords(summary.results).flatMap((result) => flattenPromptfooResult(result) ?? []);
  return records.length ? records.map((record) => ({ time: summary.timestamp ?? null, ...record })) : undefined;
};

/** Azure AI evaluation's conversation format: one record for each assistant message. */
const flattenAzureConversation: Flattener = (record) => {
  const { "inputs.conversation": prefixed, conversation = prefixed, ...otherColumns } = record;
  if (!isRecord(conversation) || Object.keys(record).some((key) => findColumnField(key) === "question"))
    return undefined;
  const messages = listRecords(conversation.messages);
  const records = messages.flatMap(({ role, content, context = conversation.context }, index) => {
    if (role !== "assistant" || !messages.slice(0, index).some((message) => message.role === "user")) return [];
    const chunks = (isRecord(context) ? context.citations : context) ?? null;
    return {
      ...otherColumns,
      question: messages.slice(0, index),
      answer: extractContentText(content),
      context: chunks,
    };
  });
  return records.length ? records : undefined;
};

/** An output item of a Microsoft Foundry evaluation run. */
const flattenFoundryItem: Flattener = ({ datasource_item: item, results }) => {
  if (!isRecord(item)) return undefined;
  const scores = listRecords(results).map(({ name, score }) => [`${toNonBlankString(name)} score`, score ?? null]);
  return [{ ...item, ...Object.fromEntries(scores) }];
};

const FLATTENERS = [
  flattenBedrockConversation,
  flattenBedrockResponses,
  flattenPromptfooResult,
  flattenPromptfooFile,
  flattenAzureConversation,
  flattenFoundryItem,
];

export const flattenEvaluationResult: Flattener = (record) => {
  for (const flatten of FLATTENERS) {
    const records = flatten(record);
    if (records) return records;
  }
  return undefined;
};
