// The MCP tools that query many answers. Each returns only the fields that an agent can act on.
import type { FixGroup } from "@/lib/features/fixes/responses";
import type { ProjectSummary } from "@/lib/features/projects/responses";
import type { ReleaseDifferences } from "@/lib/features/releases/differences-response";
import type { ReleasePage, ReleaseComparison } from "@/lib/features/releases/responses";
import type { AnswerSummary } from "@/lib/pipeline/views/responses";
import type { ApiClient } from "../client";
import { truncateUntrusted, omitIfEmpty } from "./untrusted";

type SearchParameters = Record<string, string | number | boolean | undefined>;
type ListResponse<T> = { items: T[]; nextCursor?: string | null };

const MAX_COUNTS = { projects: 50, releases: 20, examples: 3, promptLines: 12 };
const roundToHundredths = (value: number): number => Math.round(value * 100) / 100;

const fetchJson = <T>(client: ApiClient, path: string, searchParams: SearchParameters = {}): Promise<T> =>
  client.call<T>(`/api/v1${path}`, { searchParams });

export async function runListProjects(client: ApiClient): Promise<object> {
  const { items } = await fetchJson<ListResponse<ProjectSummary>>(client, "/projects");
  return {
    projects: items.slice(0, MAX_COUNTS.projects).map(({ name, answers, flagged }) => ({
      answers,
      flagged,
      link: client.link("/answers", { project: name }),
      untrusted: { name: truncateUntrusted(name) },
    })),
  };
}

export async function runSearchAnswers(client: ApiClient, query: SearchParameters): Promise<object> {
  const { items, nextCursor } = await fetchJson<ListResponse<AnswerSummary>>(client, "/answers", query);
  return {
    answers: items.map(({ id, time, cause, basis, rating, project, ...texts }) => ({
      id,
      time,
      cause,
      basis,
      rating: rating ?? undefined,
      link: client.link(`/answers/${id}`, { project }),
      untrusted: {
        question: truncateUntrusted(texts.question, 160),
        reason: truncateUntrusted(cause === "none" ? null : texts.reason, 240),
        comment: truncateUntrusted(texts.comment, 160),
        release: truncateUntrusted(texts.release),
      },
    })),
    nextCursor,
  };
}

export async function runListFixes(client: ApiClient, query: SearchParameters & { project: string }): Promise<object> {
  const { items, counts } = await fetchJson<ListResponse<FixGroup> & { counts: object }>(client, "/fixes", query);
  return {
    counts,
    fixes: items.map(({ id, cause, state, answers, users, lastSeen, title, advice, began, parts }) => ({
      id,
      cause,
      state,
      answers,
      users,
      lastSeen,
      link: client.link(`/fixes/${id}`, { project: query.project }),
      untrusted: {
        title: truncateUntrusted(title),
        advice: truncateUntrusted(advice, 400),
        firstRelease: truncateUntrusted(began),
        in: omitIfEmpty(parts.slice(0, MAX_COUNTS.examples).map(({ name }) => truncateUntrusted(name, 120))),
      },
    })),
  };
}

export async function runListReleases(
  client: ApiClient,
  query: SearchParameters & { project: string },
): Promise<object> {
  const { items, total } = await fetchJson<ReleasePage>(client, "/releases", {
    ...query,
    limit: MAX_COUNTS.releases,
  });
  return {
    link: client.link("/releases", { project: query.project }),
    earlier: Math.max(0, total - MAX_COUNTS.releases),
    releases: items.slice(-MAX_COUNTS.releases).map(({ release, environment, firstSeen, answers, causes }) => ({
      firstSeen,
      answers,
      causes: Object.fromEntries(Object.entries(causes).filter(([, count]) => count)),
      untrusted: { release: truncateUntrusted(release), environment: truncateUntrusted(environment) },
    })),
  };
}

export async function runCompareReleases(client: ApiClient, query: SearchParameters): Promise<object> {
  const [{ verdict, causes, baseline, candidate, pair, sentence }, { changes, prompt, behind, fixes }] =
    await Promise.all([
      fetchJson<ReleaseComparison>(client, "/releases/compare", query),
      fetchJson<ReleaseDifferences>(client, "/releases/differences", query),
    ]);
  const per100Answers = Object.entries(causes).map(([cause, entry]) => ({
    cause,
    verdict: entry.verdict,
    baseline: roundToHundredths(entry.baseline.value),
    candidate: roundToHundredths(entry.candidate.value),
    change: roundToHundredths(entry.change),
    interval: [roundToHundredths(entry.low), roundToHundredths(entry.high)],
  }));
  return {
    verdict,
    link: client.link("/releases/compare", pair),
    diagnosed: { baseline: baseline.diagnosed, candidate: candidate.diagnosed },
    per100Answers: per100Answers.filter((entry) => entry.baseline || entry.candidate),
    untrusted: {
      summary: truncateUntrusted(sentence, 700),
      environment: truncateUntrusted(pair.environment),
      changes: changes.map((change) => truncateUntrusted(change)),
      promptDiff: omitIfEmpty(
        prompt
          .flatMap(({ change, text }) => (change === "same" ? [] : `${change}: ${truncateUntrusted(text)}`))
          .slice(0, MAX_COUNTS.promptLines),
      ),
      behindTheRise: omitIfEmpty(
        behind.flatMap(({ sampled, findings }) =>
          findings
            .slice(0, MAX_COUNTS.examples)
            .map(({ answers, message }) => `${answers} of ${sampled}: ${truncateUntrusted(message)}`),
        ),
      ),
      fixesThatGrew: omitIfEmpty(fixes.map((fix) => ({ ...fix, title: truncateUntrusted(fix.title) }))),
    },
  };
}
