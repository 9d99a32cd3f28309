import { setTimeout } from "node:timers/promises";
import * as z from "zod";
import { HttpClientError, sendRequest } from "@/lib/shared/http-client";
import type { GitHubSetting } from "./settings";
import type { Ticket } from "./write-ticket";

const MAX_ATTEMPTS = 3;
const RETRY_DELAY_MS = 500;
/** GitHub times a request out after 10 s. Until then, the issue may still be created. */
const TIMEOUT_MS = 15_000;
const MAX_PAGES = 5;
const PER_PAGE = 100;
const CLOCK_SKEW_MS = 5 * 60_000;

const issueSchema = z.object({ html_url: z.url({ protocol: /^https?$/ }), body: z.string().nullish() });

const HINTS: Record<number, string> = {
  301: "The repository has been renamed or moved.",
  307: "The repository has been renamed or moved.",
  401: "Check the token.",
  403: "The token lacks write access to issues, or is rate limited.",
  404: "Check the repository name, and that the token has access to it.",
  410: "Issues are disabled for the repository.",
  429: "The token is rate limited, which lasts from a minute to an hour.",
};

async function parseResponse<T>(response: Response, schema: z.ZodType<T>): Promise<T> {
  const { data } = schema.safeParse(await response.json().catch(() => null));
  if (!data) throw new HttpClientError("Unexpected response from the GitHub API. Check the API URL.");
  return data;
}

/**
 * Creates an issue and returns its URL. GitHub has no idempotency keys, so after any attempt that may have been
 * received, the issues since then are first searched for `key`. `triedAt` is the time of an earlier call's attempt.
 */
export async function createIssue(
  github: GitHubSetting,
  ticket: Ticket,
  key: string,
  attemptedAt: number | null,
): Promise<string> {
  const issuesUrl = `${github.url.replace(/\/+$/, "")}/repos/${github.repository}/issues`;
  const headers = { authorization: `Bearer ${github.token}`, accept: "application/vnd.github+json" };
  // Only the loop below retries, and never after a rate limit, for which GitHub may ban a token.
  const options = { headers, retry: { limit: 0 }, timeoutMs: TIMEOUT_MS };
  const marker = `<!-- ragcause ${key} -->`;
  const since = new Date((attemptedAt ?? Date.now()) - CLOCK_SKEW_MS).toISOString().replace(/\.\d+/, "");

  async function findExistingIssue(): Promise<string | undefined> {
    for (let page = 1; page <= MAX_PAGES; page++) {
      const query = `state=all&since=${since}&per_page=${PER_PAGE}&page=${page}`;
      const issues = await parseResponse(await sendRequest(`${issuesUrl}?${query}`, options), z.array(issueSchema));
      const match = issues.find(({ body }) => body?.startsWith(marker));
      if (match || issues.length < PER_PAGE) return match?.html_url;
    }
    return undefined;
  }

  for (let attempt = 1; ; attempt++) {
    try {
      const existingUrl = (attempt > 1 || attemptedAt !== null) && (await findExistingIssue());
      const issue = { title: ticket.title, body: `${marker}\n\n${ticket.markdown}` };
      if (existingUrl) return existingUrl;
      return (
        await parseResponse(await sendRequest(issuesUrl, { ...options, method: "post", json: issue }), issueSchema)
      ).html_url;
    } catch (error) {
      if (!(error instanceof HttpClientError)) throw error;
      const status = error.response?.status ?? 500;
      if (status < 500 || attempt === MAX_ATTEMPTS)
        throw new HttpClientError(`${error.message} ${HINTS[status] ?? ""}`.trim());
      await setTimeout(RETRY_DELAY_MS * attempt);
    }
  }
}
