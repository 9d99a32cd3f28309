import { BUSY_USER_ID, LONG_SESSION_ID, LONG_TRACE_ID, MANY_CHUNKS_TRACE_ID, buildReleaseName } from "./large-store";

/** Request paths by case name. The paths of an array are used round-robin, to avoid cache hits. */
type PathsByName = Record<string, string | string[]>;

const PROJECT_QUERY = "project=support";
const UNKNOWN_KEY = "0".repeat(12);

/** Filters of each kind that match nothing in the store of large-store.ts. */
export const NO_MATCH_FILTERS = {
  environment: "environment=nowhere",
  release: "release=0.0.1",
  route: "route=nowhere",
  "prompt version": "promptVersion=v9",
  model: "model=other",
  cause: "cause=route",
  "measured cause": "measured=route",
  checker: "checker=other",
  outcome: "outcome=checker_failed",
  "rating and flag": "rating=down&flagged=false",
  days: "from=2001-01-01&to=2001-02-01",
  trace: `traceId=${"1".repeat(32)}`,
  fix: `fix=${UNKNOWN_KEY}`,
  document: `document=${UNKNOWN_KEY}`,
  blame: `document=${UNKNOWN_KEY}&use=blamed`,
  word: "q=zeppelin",
  user: "userId=nobody",
  session: "sessionId=none",
  metadata: "metadata.plan=none",
  "two common metadata values": "metadata.plan=free&metadata.tier=gold",
  "trace id prefix": "q=fffffffff",
};

/** User, session and metadata filters that have matches in that store. */
const USER_AND_METADATA_FILTERS = {
  "busy user": `userId=${BUSY_USER_ID}`,
  "one session": `sessionId=${LONG_SESSION_ID}`,
  "rare metadata value": "metadata.tenant=t-7",
  "common metadata value": "metadata.plan=paid",
};
export const ATTRIBUTE_FILTERS = {
  ...USER_AND_METADATA_FILTERS,
  "common metadata value, few matches": "metadata.plan=paid&reviewed=true",
  "common metadata value, one session": `metadata.plan=paid&sessionId=${LONG_SESSION_ID}`,
};

const buildPrefixedCases = (prefix: string, cases: Record<string, string>, path: string): PathsByName =>
  Object.fromEntries(Object.entries(cases).map(([name, query]) => [`${prefix}${name}`, `${path}&${query}`]));

/** Returns the routes and pages that reads.ts times. `baseUrl` is a server on a store from large-store.ts. */
export async function buildReadBenchmarkCases(baseUrl: string): Promise<{ routes: PathsByName; pages: PathsByName }> {
  const fetchJson = async (path: string) => (await fetch(`${baseUrl}/api/v1${path}`)).json();
  const [olderRelease, baseline, candidate] = [20, 39, 40].map(buildReleaseName);
  const { items }: { items: { id: string }[] } = await fetchJson(
    `/answers?${PROJECT_QUERY}&release=${olderRelease}&limit=200`,
  );
  const ids = items.map(({ id }) => id);
  const fix = (await fetchJson(`/fixes?${PROJECT_QUERY}`)).items[0].id;
  const document = (await fetchJson(`/documents?${PROJECT_QUERY}&sort=retrieved`)).items[0].id;
  const chunk = (await fetchJson(`/documents/${document}?${PROJECT_QUERY}`)).chunks[0].id;
  const [grader] = (await fetchJson(`/calibration?${PROJECT_QUERY}`)).graders;
  const { truth: actual = "", said: predicted = "" } = grader?.cells[0] ?? {};
  const cellQuery = new URLSearchParams({
    project: "support",
    grader: grader?.id ?? "none",
    truth: actual || "-",
    said: predicted || "-",
  });
  const { firstSeen } = (await fetchJson(`/releases?${PROJECT_QUERY}`)).items[0];
  const lastPage = `cursor=${Date.parse(firstSeen) * 1000 + 1000}`;
  const pairQuery = `${PROJECT_QUERY}&baseline=${baseline}&candidate=${candidate}`;
  const listPath = `/answers?${PROJECT_QUERY}`;
  const listFilters = {
    "last page": lastPage,
    "one cause": "cause=unsupported",
    "old release": `release=${olderRelease}`,
    "thumbs-up": "rating=up",
    "five filters, few matches": "route=billing&model=model-1&promptVersion=v0&rating=up&outcome=refusal",
    reviewed: "reviewed=true",
    "by duration": "sort=duration",
    "by cost": "sort=cost",
    "by cost, old release": `sort=cost&release=${olderRelease}`,
    "by cost, refusals": "sort=cost&outcome=refusal",
    "by duration, few matches": "sort=duration&reviewed=true",
    "by duration, common word": "sort=duration&q=the",
    "one fix": `fix=${fix}`,
    "one document": `document=${document}`,
    ...ATTRIBUTE_FILTERS,
  };
  const searches = {
    "two words": "q=renew+invoice",
    phrase: "q=%22shared+folder%22",
    "unfinished word": "q=subscr",
    "other word forms": "q=renewing+invoices",
    "word of a comment": "q=outdated",
    "trace id prefix": `q=${ids[0]!.slice(0, 8)}`,
    "log line": `q=level%3Derror+trace_id%3D${ids[0]!.slice(0, 32)}`,
    "common word, busy user": `q=the&userId=${BUSY_USER_ID}`,
    "very common word": "q=the",
    "common word, filter with no match": "q=the&model=other",
    "common word, fix with no match": `q=the&fix=${UNKNOWN_KEY}`,
    "common word, few matches": "q=the&reviewed=true",
    "common word, last page": `q=the&${lastPage}`,
  };
  const answers = {
    "One answer": ids.map((id) => `/answers/${id}`),
    "One answer, 5,000 spans": `/answers/${LONG_TRACE_ID}`,
    "One answer, 200 chunks": `/answers/${MANY_CHUNKS_TRACE_ID}`,
  };
  const sharedCases = {
    "One session, 30 turns": Array.from(
      { length: 20 },
      (_, copy) => `/sessions/${LONG_SESSION_ID}-${copy}?${PROJECT_QUERY}`,
    ),
    Inbox: `/inbox?${PROJECT_QUERY}`,
    Fixes: `/fixes?${PROJECT_QUERY}`,
    "One fix": `/fixes/${fix}?${PROJECT_QUERY}`,
    Documents: `/documents?${PROJECT_QUERY}`,
    "One document": `/documents/${document}?${PROJECT_QUERY}`,
    "Mix by release": `/releases?${PROJECT_QUERY}`,
    Comparison: `/releases/compare?${pairQuery}`,
    "Eval runs": `/evals/runs?${PROJECT_QUERY}`,
    Setup: `/setup?${PROJECT_QUERY}`,
  };
  const routes: PathsByName = {
    Status: "/status",
    List: listPath,
    "List, all projects": "/answers",
    ...buildPrefixedCases("List, ", listFilters, listPath),
    ...buildPrefixedCases("List, no match: ", NO_MATCH_FILTERS, listPath),
    ...buildPrefixedCases("Search, ", searches, listPath),
    ...answers,
    "Raw trace": ids.map((id) => `/answers/${id}/trace`),
    "Prompt diff": ids.map((id) => `/answers/${id}/prompt-diff`),
    "Answer's ticket": ids.map((id) => `/answers/${id}/ticket`),
    ...sharedCases,
    ...buildPrefixedCases(
      "Mix by ",
      {
        day: "by=day",
        "day, one route": "by=day&route=billing",
        week: "by=week",
        route: "by=route",
        model: "by=model",
      },
      `/mix?${PROJECT_QUERY}`,
    ),
    ...buildPrefixedCases("Mix by release, ", ATTRIBUTE_FILTERS, `/mix?${PROJECT_QUERY}`),
    ...buildPrefixedCases("Fixes, ", USER_AND_METADATA_FILTERS, `/fixes?${PROJECT_QUERY}`),
    ...buildPrefixedCases("Documents, ", USER_AND_METADATA_FILTERS, `/documents?${PROJECT_QUERY}`),
    Differences: `/releases/differences?${pairQuery}`,
    "Fix's ticket": `/fixes/${fix}/ticket?${PROJECT_QUERY}`,
    "One chunk": `/chunks/${chunk}?${PROJECT_QUERY}`,
    "Blind sample": `/inbox/sample?${PROJECT_QUERY}`,
    Calibration: `/calibration?${PROJECT_QUERY}`,
    "Calibration cell": `/calibration/answers?${cellQuery.toString()}`,
    "Export, a document's answers as JSONL": `/export?${PROJECT_QUERY}&document=${document}&release=${candidate}`,
    "Export, a release's thumbs-down as CSV": `/export?${PROJECT_QUERY}&release=${olderRelease}&rating=down&format=csv`,
    "Golden cases": `/evals/cases?${PROJECT_QUERY}`,
    "Golden file": `/evals/golden?${PROJECT_QUERY}`,
    Alerts: `/alerts?${PROJECT_QUERY}`,
    Judge: `/judge?${PROJECT_QUERY}`,
    Intake: `/intake?${PROJECT_QUERY}`,
    Health: "/health",
    Metrics: "/metrics",
    Keys: "/keys",
    Audit: "/audit",
  };
  const pages: PathsByName = {
    Answers: listPath,
    "Answers, last page": `${listPath}&${lastPage}`,
    "Answers, very common word": `${listPath}&q=the`,
    "Answers, busy user": `${listPath}&${ATTRIBUTE_FILTERS["busy user"]}`,
    "Answers, common metadata value": `${listPath}&${ATTRIBUTE_FILTERS["common metadata value"]}`,
    "Answers, no match": `${listPath}&q=the&model=other`,
    ...answers,
    ...sharedCases,
    "Mix by day": `/releases?${PROJECT_QUERY}&by=day`,
    "Blind sample": `/inbox/blind?${PROJECT_QUERY}`,
    Calibration: `/inbox/calibration?${PROJECT_QUERY}`,
    "Calibration cell": `/inbox/calibration/answers?${cellQuery.toString()}`,
    Alerts: `/releases/alerts?${PROJECT_QUERY}`,
    "Golden cases": `/evals?${PROJECT_QUERY}`,
    Import: `/setup/import?${PROJECT_QUERY}`,
    Settings: `/settings?${PROJECT_QUERY}`,
  };
  const apiRouteEntries = Object.entries(routes).map(([name, paths]) => [
    name,
    [paths].flat().map((path) => `/api/v1${path}`),
  ]);
  return { routes: Object.fromEntries(apiRouteEntries), pages };
}
