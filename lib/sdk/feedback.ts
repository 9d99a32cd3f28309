export interface Server {
  /** The dashboard's URL, such as http://127.0.0.1:3000. */
  url: string;
  apiKey?: string;
}

export interface Feedback {
  traceId: string;
  /** Identifies the turn, if several answers share the trace. */
  spanId?: string;
  /** Null withdraws the user's vote. */
  rating: "up" | "down" | null;
  comment?: string;
  userId?: string;
}

const MAX_ATTEMPTS = 3;
const TIMEOUT_MS = 10_000;

/** Resolves once the vote is stored, which may be before its trace is. */
export async function sendFeedback({ url, apiKey }: Server, feedback: Feedback): Promise<void> {
  for (let attempt = 1; ; attempt++) {
    const response = await fetch(new URL("/api/v1/feedback", url), {
      method: "POST",
      headers: { "content-type": "application/json", ...(apiKey && { authorization: `Bearer ${apiKey}` }) },
      body: JSON.stringify(feedback),
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    const body = (await response.json().catch(() => ({}))) as { error?: { message: string } };
    if (response.ok) return;
    if (response.status !== 503 || attempt === MAX_ATTEMPTS)
      throw new Error(`ragcause rejected the feedback: ${body.error?.message ?? response.status}`);
    await new Promise((resolve) => setTimeout(resolve, 1000));
  }
}
