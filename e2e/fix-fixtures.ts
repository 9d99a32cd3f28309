import type { Exchange } from "./send-answers";
import { sendAnswers } from "./send-answers";
import type { TestServer } from "./server";

export interface Article {
  text: string;
  title: string;
  updated?: string;
}

export const PARKING = {
  title: "Parking",
  updated: "2024-02-01",
  text: "A residents' parking permit costs 40 euros a year. Permits are posted within one week of payment.",
};
export const NEW_PARKING = { ...PARKING, updated: "2025-06-01", text: PARKING.text.replace("40", "65") };
export const BINS = {
  title: "Bins",
  text: "Garden waste bins are emptied every second Tuesday from March to November.",
};
export const LIBRARY = { title: "Library", text: "Overdue library books can be renewed twice by telephone." };

/** Builds an exchange whose answer is the first sentence of the first article. */
export function buildAnsweredExchange(question: string, articles: Article[], time?: string): Exchange {
  const documents = articles.flatMap(({ text, ...labels }, index) => [
    [`retrieval.documents.${index}.document.content`, text],
    [`retrieval.documents.${index}.document.metadata`, JSON.stringify({ ...labels, source: `${labels.title}.md` })],
  ]);
  const chunks = articles.map(({ text }) => text);
  return {
    question,
    answer: chunks[0]!.replace(/(?<=\.) .*/, ""),
    chunks,
    documents: Object.fromEntries(documents),
    time,
  };
}

export const buildPermitExchange = (article: Article, time?: string) =>
  buildAnsweredExchange("How much does a parking permit cost?", [article, LIBRARY], time);

export function buildRefusedExchange(question: string, time?: string): Exchange {
  return {
    ...buildAnsweredExchange(question, [LIBRARY], time),
    answer: "I don't have enough information to answer that.",
  };
}

/** Returns an API client for `project` on a shared server. */
export function createProjectApiClient(server: TestServer, project: string) {
  const hasProjectParameter = (path: string) => !/^\/(?:answers\/(?!count)|traces\/|feedback)/.test(path);
  const buildApiPath = (path: string) =>
    `/api/v1${path}${hasProjectParameter(path) ? `${path.includes("?") ? "&" : "?"}project=${project}` : ""}`;
  const call = (method: string, path: string, body?: object) =>
    fetch(server.url + buildApiPath(path), {
      method,
      headers: { "content-type": "application/json" },
      body: JSON.stringify(body),
    });
  return {
    call,
    get: (path: string) => server.get(buildApiPath(path)),
    async change(method: string, path: string, body?: object) {
      const response = await call(method, path, body);
      if (!response.ok) throw new Error(await response.text());
      await server.waitUntilIdle();
      return response.json();
    },
    send: (exchanges: Exchange[], release = "1") =>
      sendAnswers({ ...server, project }, exchanges, { "service.version": release }),
    /** Requests the answer, which queues its look-up, and returns the answer once the look-up is done. */
    async open(traceId: string) {
      await server.get(`/api/v1/answers/${traceId}`);
      // Writes are done in order, so this one ends after the look-up has been queued.
      await call("PUT", "/fixes/none", { fixed: false });
      return server.getAnswerByTraceId(traceId);
    },
  };
}
