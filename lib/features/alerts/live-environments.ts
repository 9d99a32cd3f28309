import { countAnswersByDimension, type DimensionCount } from "@/db/counts";
import type { Db } from "@/db/db";
import { EVAL_ENVIRONMENT } from "@/lib/assembly/eval-trace";
import { AppError } from "@/lib/shared/errors";

const MAX_LISTED_NAMES = 20;

/** The environments that alerts can watch: those that have had answers, except that of eval runs. */
export async function listLiveEnvironments(db: Db, project: string): Promise<DimensionCount<"environment">[]> {
  return (await countAnswersByDimension(db, { project }, ["environment"])).filter(
    ({ environment }) => environment !== EVAL_ENVIRONMENT,
  );
}

/** Before a project's first answer there is nothing to compare with, so any name but that of eval runs is accepted. */
export async function assertKnownEnvironments(db: Db, project: string, names: string[]): Promise<void> {
  if (names.includes(EVAL_ENVIRONMENT))
    throw new AppError(
      "invalid_request",
      `Invalid field \`environments\`: "${EVAL_ENVIRONMENT}" is reserved for eval runs, which raise no alerts.`,
    );
  const knownNames = (await listLiveEnvironments(db, project)).map(({ environment }) => environment);
  const unknownName = names.find((name) => !knownNames.includes(name));
  if (unknownName === undefined || knownNames.length === 0) return;
  const knownNameList = knownNames.slice(0, MAX_LISTED_NAMES).join(", ");
  throw new AppError(
    "invalid_request",
    `Invalid field \`environments\`: unknown environment "${unknownName}". This project has: ${knownNameList}.`,
  );
}
