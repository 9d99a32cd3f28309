import type { Runtime } from "@/lib/server/runtime";

const RESTART_WARNING_DURATION_MS = 60 * 60_000;

/** Lists the warnings for the server's operator. */
export function listProblems({ threads, getWriteError }: Runtime): string[] {
  const writeError = getWriteError();
  const advice =
    writeError &&
    (/full|I\/O|space/i.test(writeError)
      ? "Free disk space, or set retention in Settings > Data. Ingestion then resumes automatically."
      : "Ingestion resumes automatically once writes succeed.");
  return [
    ...(writeError ? [`${writeError}. Clients are told to retry. ${advice}`] : []),
    ...threads
      .filter(({ exitedAt }) => exitedAt && Date.now() - exitedAt < RESTART_WARNING_DURATION_MS)
      .map(
        ({ name }) =>
          `The ${name} thread crashed and was restarted within the last hour. No stored data was lost. See the server log for details.`,
      ),
  ];
}
