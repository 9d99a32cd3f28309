export interface Remedy {
  title: string;
  why: string;
  /** The code that fixes the issue. */
  fix: string;
}

const DOCUMENTS_SNIPPET = `span.set_attribute("openinference.span.kind", "RETRIEVER")
span.set_attribute("retrieval.documents", json.dumps(
    [{"id": hit.id, "text": hit.text} for hit in hits]))`;

/** The setup issues that traces can have, most severe first. */
export const REMEDIES = {
  answers: {
    title: "Spans are received, but contain no answer",
    why: "No trace has a model call or a retrieval. Enable your library’s instrumentation, or set the span attributes manually.",
    fix: `span.set_attribute("openinference.span.kind", "LLM")
span.set_attribute("input.value", question)
span.set_attribute("output.value", answer)`,
  },
  content_missing: {
    title: "Content capture is off",
    why: "Model calls have no messages, so nothing can be checked. Set the variables for your library.",
    fix: `# OpenTelemetry (true, in JavaScript and older Python)
export OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT=span_only
export OTEL_LOGS_EXPORTER=otlp
# Haystack, Traceloop, OpenInference
export HAYSTACK_CONTENT_TRACING_ENABLED=true
export TRACELOOP_TRACE_CONTENT=true
unset OPENINFERENCE_HIDE_INPUTS OPENINFERENCE_HIDE_OUTPUTS`,
  },
  content_external: {
    title: "Content is in external storage",
    why: "Spans contain only URIs in *_ref attributes, which ragcause does not fetch. Record the content on the span too.",
    fix: "export OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT=span_only",
  },
  attributes_dropped: {
    title: "The attribute count limit is reached",
    why: "By default, an SDK keeps 128 attributes per span and drops further chunks and messages.",
    fix: "export OTEL_SPAN_ATTRIBUTE_COUNT_LIMIT=10000",
  },
  text_cut: {
    title: "Attribute values are truncated",
    why: "The attribute length limit truncates chunks and prompts.",
    fix: "unset OTEL_ATTRIBUTE_VALUE_LENGTH_LIMIT\nunset OTEL_SPAN_ATTRIBUTE_VALUE_LENGTH_LIMIT",
  },
  chunk_text_missing: {
    title: "Chunks have no text",
    why: "Claims cannot be checked against chunk ids alone. Add the chunk text to the retriever span.",
    fix: DOCUMENTS_SNIPPET,
  },
  documents_unreadable: {
    title: "Documents cannot be parsed",
    why: "The retriever’s output format is not supported. Record the documents as a plain list.",
    fix: DOCUMENTS_SNIPPET,
  },
  retrieval: {
    title: "No retrieval is recorded",
    why: "Without chunks, a retrieval failure cannot be distinguished from a generation failure. Add a span around the search.",
    fix: DOCUMENTS_SNIPPET,
  },
  release: {
    title: "No release",
    why: "Comparing releases requires a release on each answer.",
    fix: "export OTEL_RESOURCE_ATTRIBUTES=service.version=$(git rev-parse --short HEAD)",
  },
  release_column: {
    title: "Imported rows have no release",
    why: "Comparing runs requires a release column or field in each row.",
    fix: '"release": "1.0.0"',
  },
  prompt_version: {
    title: "No prompt version",
    why: "The prompt version links a broken instruction to its prompt. Set it on any span of the answer.",
    fix: 'span.set_attribute("llm.prompt_template.version", "v1")',
  },
  feedback_trace: {
    title: "Some feedback has no trace",
    why: "Some votes refer to traces or turns that were not received, or to a trace id that several projects use. Send the answer’s own ids with an API key of its project, and disable trace sampling.",
    fix: `trace_id = format(span.get_span_context().trace_id, "032x")
# and in the application's environment:
# OTEL_TRACES_SAMPLER=always_on`,
  },
} satisfies Record<string, Remedy>;
export type SetupIssueKind = keyof typeof REMEDIES;
