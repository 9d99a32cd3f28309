/** The URLs that an application exports to, as reachable by the reader of the page. */
export interface ExportDestination {
  /** The dashboard's origin. */
  url: string;
  endpoint: string;
  /** Safe to paste into a shell. */
  service: string;
  needsKey: boolean;
}

export interface SetupSnippet {
  title: string;
  hint: string;
  code: string;
}

export interface TracingLibrary {
  name: string;
  snippets: SetupSnippet[];
}

const joinLines = (...lines: (string | false)[]): string => lines.filter((line) => line !== false).join("\n");

/** Lists the configuration snippets for each tracing library. */
export function listTracingLibraries({ url, endpoint, service, needsKey }: ExportDestination): TracingLibrary[] {
  const tracesUrl = `${endpoint}/v1/traces`;
  const jsHeaders = needsKey ? ', headers: { authorization: "Bearer YOUR_KEY" }' : "";
  const pyHeaders = needsKey ? ', headers={"authorization": "Bearer YOUR_KEY"}' : "";
  const formatExports = (pairs: string[]): string => joinLines(...pairs.map((pair) => `export ${pair}`));
  const buildExporterSnippet = (endpointVariable: string, hint: string, ...extraVariables: string[]): SetupSnippet => ({
    title: "Configure the exporter",
    hint: `${hint} The service name becomes the project, and the service version the release.`.trim(),
    code: formatExports([
      endpointVariable,
      "OTEL_EXPORTER_OTLP_PROTOCOL=http/protobuf",
      ...(needsKey ? ["OTEL_EXPORTER_OTLP_HEADERS=authorization=Bearer%20YOUR_KEY"] : []),
      `OTEL_SERVICE_NAME=${service}`,
      "OTEL_RESOURCE_ATTRIBUTES=service.version=1.0.0",
      ...extraVariables,
    ]),
  });
  const buildOtlpSnippet = buildExporterSnippet.bind(null, `OTEL_EXPORTER_OTLP_ENDPOINT=${endpoint}`);
  const buildCodeSnippet = (hint: string, ...lines: string[]): SetupSnippet => ({
    title: "Enable tracing",
    hint,
    code: joinLines(...lines),
  });
  const buildDualExportSnippet = (hint: string, ...lines: (string | false)[]): SetupSnippet => ({
    title: "Or export to both ragcause and your current backend",
    hint,
    code: joinLines(...lines),
  });
  const buildPythonProviderSnippet = (extraArguments: string): SetupSnippet =>
    buildDualExportSnippet(
      "Keep your current settings, and add a second exporter after tracing is initialized.",
      "from opentelemetry import trace",
      "from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter",
      "from opentelemetry.sdk.trace.export import BatchSpanProcessor",
      "",
      `exporter = OTLPSpanExporter("${tracesUrl}"${pyHeaders})`,
      `trace.get_tracer_provider().add_span_processor(BatchSpanProcessor(exporter)${extraArguments})`,
    );
  const pythonDualExportSnippet = buildPythonProviderSnippet("");
  const nodeDualExportSnippet = buildDualExportSnippet(
    "Keep your current settings, and add this to the spanProcessors of your NodeSDK or provider.",
    'import { OTLPTraceExporter } from "@opentelemetry/exporter-trace-otlp-proto";',
    'import { BatchSpanProcessor } from "@opentelemetry/sdk-trace";',
    "",
    '// In OpenTelemetry JS 2, import it from "@opentelemetry/sdk-trace-node", and pass the exporter alone.',
    `new BatchSpanProcessor({ exporter: new OTLPTraceExporter({ url: "${tracesUrl}"${jsHeaders} }) });`,
  );
  const nodeSdkLines = ['import { NodeSDK } from "@opentelemetry/sdk-node";', "", "new NodeSDK().start();"];
  const buildLauncherSnippet = (packages: string): SetupSnippet =>
    buildCodeSnippet(
      "The launcher reads the settings above.",
      `pip install 'opentelemetry-distro[otlp]' ${packages}`,
      "opentelemetry-instrument python app.py",
    );

  return Object.entries<SetupSnippet[]>({
    OpenInference: [
      buildOtlpSnippet("For LangChain, LlamaIndex, DSPy and the OpenAI SDKs.", "OTEL_SPAN_ATTRIBUTE_COUNT_LIMIT=10000"),
      {
        ...buildLauncherSnippet("openinference-instrumentation-langchain"),
        hint: "Install the package for your framework.",
      },
      pythonDualExportSnippet,
    ],
    Phoenix: [
      {
        title: "Configure register()",
        hint: "To send annotations too, set the Phoenix client’s base_url to this server.",
        code: joinLines(
          "from phoenix.otel import register",
          "",
          `register(project_name="${service}", endpoint="${tracesUrl}"${pyHeaders},`,
          "         batch=True, auto_instrument=True)",
        ),
      },
      // Phoenix's provider would otherwise drop its own exporter.
      buildPythonProviderSnippet(", replace_default_processor=False"),
    ],
    "OpenTelemetry GenAI": [
      buildOtlpSnippet(
        "Message capture is off by default. Older packages and the JavaScript packages take true instead of span_only, and send messages as logs.",
        "OTEL_LOGS_EXPORTER=otlp",
        "OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT=span_only",
      ),
      buildLauncherSnippet("opentelemetry-instrumentation-genai-openai"),
      pythonDualExportSnippet,
    ],
    Langfuse: [
      {
        title: "Configure the SDK",
        hint: "Traces and scores are both supported. Prompt management is not: if you use it, export to both backends.",
        code: formatExports([
          `LANGFUSE_BASE_URL=${endpoint}`,
          "LANGFUSE_PUBLIC_KEY=ragcause",
          `LANGFUSE_SECRET_KEY=${needsKey ? "YOUR_KEY" : "unused"}`,
          "LANGFUSE_RELEASE=1.0.0",
          `OTEL_SERVICE_NAME=${service}`,
        ]),
      },
      pythonDualExportSnippet,
    ],
    LangSmith: [
      buildOtlpSnippet(
        "In Python, this requires langsmith[otel].",
        "LANGSMITH_TRACING=true",
        "LANGSMITH_OTEL_ENABLED=true",
        "LANGSMITH_OTEL_ONLY=true",
        // Its own provider leaves the resource's version out.
        "LANGCHAIN_REVISION_ID=1.0.0",
      ),
      buildDualExportSnippet("Without this variable, runs are sent to both backends.", "unset LANGSMITH_OTEL_ONLY"),
    ],
    Traceloop: [
      {
        title: "Configure the SDK",
        hint: "The application’s name becomes the project.",
        code: joinLines(
          "from traceloop.sdk import Traceloop",
          "",
          `Traceloop.init(app_name="${service}", api_endpoint="${endpoint}"${pyHeaders},`,
          '               resource_attributes={"service.version": "1.0.0"})',
        ),
      },
      pythonDualExportSnippet,
    ],
    "Vercel AI SDK": [
      buildOtlpSnippet(""),
      buildCodeSnippet(
        "In version 6 and earlier, replace the last line with experimental_telemetry: { isEnabled: true } on each call.",
        'import { OpenTelemetry } from "@ai-sdk/otel";',
        'import { registerTelemetry } from "ai";',
        ...nodeSdkLines,
        "registerTelemetry(new OpenTelemetry());",
      ),
      nodeDualExportSnippet,
    ],
    Mastra: [
      {
        title: "Add an exporter",
        hint: "Add it to the exporters of your Observability config. Its serviceName becomes the project.",
        code: joinLines(
          'import { OtelExporter } from "@mastra/otel-exporter";',
          "",
          "new OtelExporter({",
          `  provider: { custom: { endpoint: "${tracesUrl}", protocol: "http/protobuf"${jsHeaders} } },`,
          // Mastra would send its own version as the application's.
          '  resourceAttributes: { "service.version": "1.0.0" },',
          "});",
        ),
      },
    ],
    OpenLIT: [
      buildOtlpSnippet(""),
      buildCodeSnippet(
        "It reads the settings above.",
        "import openlit",
        "",
        `openlit.init(application_name="${service}")`,
      ),
      pythonDualExportSnippet,
    ],
    MLflow: [
      // The general endpoint turns on its metrics too, on which mlflow-tracing loses the span.
      buildExporterSnippet(`OTEL_EXPORTER_OTLP_TRACES_ENDPOINT=${tracesUrl}`, "Set these before the first trace."),
      buildDualExportSnippet(
        "With this variable, traces are also sent to your tracking server.",
        "export MLFLOW_TRACE_ENABLE_OTLP_DUAL_EXPORT=true",
      ),
    ],
    Haystack: [
      buildOtlpSnippet("Content capture is off by default.", "HAYSTACK_CONTENT_TRACING_ENABLED=true"),
      buildLauncherSnippet("opentelemetry-haystack"),
      {
        title: "Register the tracer with Haystack",
        hint: "Required in version 3 and later.",
        code: joinLines(
          "from haystack import tracing",
          "from haystack_integrations.tracing.opentelemetry import OpenTelemetryTracer",
          "from opentelemetry import trace",
          "",
          'tracing.enable_tracing(OpenTelemetryTracer(trace.get_tracer("haystack")))',
        ),
      },
      pythonDualExportSnippet,
    ],
    Collector: [
      {
        title: "Add an exporter",
        hint: "Your applications and your current backend need no changes. If you have a logs pipeline, add the exporter to it too. Older Collectors call it otlphttp.",
        code: joinLines(
          "exporters:",
          "  otlp_http/ragcause:",
          `    endpoint: ${endpoint}`,
          needsKey && "    headers: { authorization: Bearer YOUR_KEY }",
          "service:",
          "  pipelines:",
          "    traces:",
          "      exporters: [YOUR_EXPORTER, otlp_http/ragcause]",
        ),
      },
    ],
    "No tracing yet": [
      buildOtlpSnippet(""),
      buildCodeSnippet(
        "Wrap each stage with the helper. For Python, see examples/python in the repository.",
        'import { stage, traceAnswer } from "ragcause/sdk";',
        ...nodeSdkLines,
        "",
        "const reply = await traceAnswer(question, async () => {",
        '  const chunks = await stage("retrieve", question, async (step) => {',
        "    const hits = await search(question); // [{ id, text, score }]",
        "    step.chunks(hits);",
        "    return hits;",
        "  });",
        "  const messages = buildPrompt(question, chunks);",
        '  return await stage("generate", messages, () => complete(messages));',
        "});",
      ),
    ],
  }).map(([name, snippets]) => ({ name, snippets: [...snippets, buildFeedbackSnippet(url, needsKey)] }));
}

function buildFeedbackSnippet(url: string, needsKey: boolean): SetupSnippet {
  return {
    title: "Send user feedback",
    hint: "A thumbs-down adds the answer to the inbox. Feedback can arrive before or after the trace.",
    code: joinLines(
      `curl ${url}/api/v1/feedback \\`,
      needsKey && "  -H 'authorization: Bearer YOUR_KEY' \\",
      "  -H 'content-type: application/json' \\",
      `  -d '{"traceId": "TRACE_ID", "rating": "down", "comment": "Old price."}'`,
    ),
  };
}
