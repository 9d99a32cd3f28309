import { OTLPTraceExporter } from "@opentelemetry/exporter-trace-otlp-proto";
import { BatchSpanProcessor, TracerProvider } from "@opentelemetry/sdk-trace";
import { Command, Option } from "commander";
import { createOpenAiModel, type AssistantModel } from "./model";
import { createPipeline } from "./pipeline";
import { LATEST_RELEASE, RELEASES } from "./releases";
import { scriptedWriter } from "./scripted/writer";
import { startTarget } from "./target";
import { describeService } from "./tracing";

interface AskOptions {
  url: string;
  project: string;
  release: string;
  listen?: string;
}

function selectModel({ OPENAI_BASE_URL, OPENAI_API_KEY, OPENAI_MODEL }: NodeJS.ProcessEnv): AssistantModel {
  if (!OPENAI_BASE_URL) return scriptedWriter;
  if (!OPENAI_MODEL) throw new Error("Set OPENAI_MODEL to the model that OPENAI_BASE_URL serves.");
  return createOpenAiModel({ baseUrl: OPENAI_BASE_URL, apiKey: OPENAI_API_KEY, model: OPENAI_MODEL });
}

async function askQuestion(
  question: string | undefined,
  { url, project, release: version, listen }: AskOptions,
): Promise<void> {
  const model = selectModel(process.env);
  const release = RELEASES.find((candidate) => candidate.version === version) ?? LATEST_RELEASE;
  const provider = new TracerProvider({
    resource: describeService(project, release.version, "development"),
    spanProcessors: [
      new BatchSpanProcessor({ exporter: new OTLPTraceExporter({ url: new URL("/v1/traces", url).href }) }),
    ],
  });
  const options = { release, model, tracer: provider.getTracer("help-centre") };
  if (listen) return console.log(`Answering at ${(await startTarget(options, Number(listen))).url}`);
  if (!question) throw new Error("Give a question, or --listen.");
  const pipeline = createPipeline(options);

  const reply = await pipeline({ question }).catch(createErrorReporter(`${model.name} gave no answer`));
  if (reply) console.log(`${reply.answer}\n\nWritten by ${model.name}.`);
  // A failed turn has a trace too.
  await provider.shutdown().then(
    () => {
      const filter = new URLSearchParams({ project, ...(reply && { q: reply.traceId }) });
      console.log(new URL(`/answers?${filter.toString()}`, url).href);
    },
    createErrorReporter(`The trace did not reach ragcause at ${url}`),
  );
}

function createErrorReporter(messagePrefix: string): (error: Error) => undefined {
  return (error) => {
    console.error(`${messagePrefix}: ${error.message}`);
    process.exitCode = 1;
  };
}

await new Command("ask")
  .description("Ask the example assistant one question, and send its trace to ragcause.")
  .argument("[question]")
  .option("--listen <port>", "answer questions over HTTP instead, for ragcause eval --target")
  .option("--url <url>", "where ragcause serves its pages", "http://127.0.0.1:3000")
  .option("--project <name>", "the project that the trace goes to", "help-centre")
  .addOption(
    new Option("--release <version>", "the configuration to run")
      .choices(RELEASES.map(({ version }) => version))
      .default(LATEST_RELEASE.version),
  )
  .action(askQuestion)
  .parseAsync()
  .catch(createErrorReporter("Could not ask"));
