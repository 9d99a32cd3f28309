/** The resource attribute of ragcause's own telemetry. Intake drops such spans if a collector forwards them back. */
export const SELF_TELEMETRY_KEY = "ragcause.self";

function getExporterEndpoint(): string | undefined {
  const { OTEL_SDK_DISABLED, OTEL_TRACES_EXPORTER, OTEL_EXPORTER_OTLP_TRACES_ENDPOINT, OTEL_EXPORTER_OTLP_ENDPOINT } =
    process.env;
  const exporters =
    OTEL_TRACES_EXPORTER?.split(",")
      .map((name) => name.trim())
      .filter(Boolean) ?? [];
  if (OTEL_SDK_DISABLED?.toLowerCase() === "true" || (exporters.length && !exporters.includes("otlp")))
    return undefined;
  return (
    OTEL_EXPORTER_OTLP_TRACES_ENDPOINT ||
    OTEL_EXPORTER_OTLP_ENDPOINT ||
    (exporters.length ? "http://localhost:4318" : undefined)
  );
}

/**
 * Disables telemetry if the exporter's endpoint is one of this server's `ports`, as when ragcause starts in a shell
 * configured for a traced application. Call it before any thread starts.
 */
export function disableSelfExport(ports: number[]): void {
  const port = /^https?:\/\/(?:localhost|127(?:\.\d+){3}|0\.0\.0\.0|\[::1?\]):(\d+)/.exec(
    getExporterEndpoint() ?? "",
  )?.[1];
  if (ports.includes(Number(port))) process.env.OTEL_SDK_DISABLED = "true";
}

/**
 * Exports this thread's spans if the standard `OTEL_*` variables configure an exporter. Returns a function that flushes
 * and stops it.
 */
export async function startTelemetry(): Promise<() => Promise<void>> {
  if (!getExporterEndpoint()) return async () => {};
  const { startExporter } = await import("./start-exporter");
  return startExporter({ [SELF_TELEMETRY_KEY]: true });
}
