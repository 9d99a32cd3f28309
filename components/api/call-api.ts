import { AppError } from "@/lib/shared/errors";
import { getErrorCode, type ErrorBody } from "@/lib/shared/http-errors";

/** The API's reply. Any failure is an `AppError` with a message to show. */
export async function callApi<T>(method: string, path: string, body?: object, signal?: AbortSignal): Promise<T> {
  const isFile = body instanceof Blob;
  const headers = { "content-type": isFile ? "application/octet-stream" : "application/json" };
  const response = await fetch(path, { method, headers, body: isFile ? body : JSON.stringify(body), signal }).catch(
    () => {
      throw new AppError(
        "unavailable",
        `The server could not be reached${isFile ? ", or the file has changed since you chose it" : ""}.`,
      );
    },
  );
  const responseBody: (T & Partial<ErrorBody>) | null = await response.json().catch(() => null);
  if (response.ok && responseBody) return responseBody;
  throw new AppError(
    responseBody?.error?.code ?? getErrorCode(response.status),
    responseBody?.error?.message ?? `The server returned HTTP ${response.status}.`,
  );
}
