import grpc from "@grpc/grpc-js";

export const TRACE_EXPORT_METHOD = "/opentelemetry.proto.collector.trace.v1.TraceService/Export";
const passThroughBytes = (bytes: Buffer) => bytes;

/** Makes one unary call with `message` as raw bytes. Rejects if the status is not OK. */
export async function callGrpc(
  url: string,
  method: string,
  message: Buffer,
  { gzip = false, headers = {} as Record<string, string> } = {},
) {
  const options = { "grpc.default_compression_algorithm": gzip ? 2 : 0, "grpc.enable_http_proxy": 0 };
  const client = new grpc.Client(new URL(url).host, grpc.credentials.createInsecure(), options);
  try {
    return await new Promise<Buffer | undefined>((resolve, reject) =>
      client.makeUnaryRequest(
        method,
        passThroughBytes,
        passThroughBytes,
        message,
        grpc.Metadata.fromHttp2Headers(headers),
        (error, response) => (error ? reject(error) : resolve(response)),
      ),
    );
  } finally {
    client.close();
  }
}
