import * as z from "zod";
import { selectScoreScopes } from "@/db/answers";
import { authorizeAction } from "@/lib/features/auth/authorize";
import { listPermittedProjects } from "@/lib/shared/caller";
import { spanIdSchema, traceIdSchema } from "@/lib/ingest/otlp/ids";
import { loadMasks } from "@/lib/pipeline/traces/load-masks";
import { maskRecord } from "@/lib/ingest/masking/mask-record";
import { createUserTextSchema } from "@/lib/shared/text/user-text";

export const feedbackSchema = z
  .object({
    traceId: traceIdSchema,
    spanId: spanIdSchema.nullish(),
    project: z.string().min(1).max(200).nullish(),
    rating: z.enum(["up", "down"], 'must be "up", "down" or null').nullish(),
    comment: createUserTextSchema(20_000),
    userId: z.preprocess((id) => (typeof id === "number" ? String(id) : id), createUserTextSchema(500)).default(null),
  })
  .refine(({ rating, comment }) => rating !== undefined || comment, {
    path: ["rating"],
    error: "is required unless `comment` is set",
  });

/** Stores a user's vote, whether or not its trace has come. It replaces that user's earlier one on the same answer. */
export async function submitFeedback(vote: z.infer<typeof feedbackSchema>): Promise<{ traceId: string }> {
  const { db, writer, caller } = await authorizeAction("feedback", vote.project ?? undefined);
  const answers = await selectScoreScopes(db, vote.traceId);
  const permittedProjects = vote.project ? [vote.project] : listPermittedProjects(caller, "feedback");
  const pinnedProject =
    permittedProjects?.find((project) => answers.some((answer) => answer.project === project)) ??
    permittedProjects?.[0];
  const primaryProjects = new Set(answers.flatMap(({ project, isSecondary }) => (isSecondary ? [] : project)));
  const mask = (await loadMasks(db))(
    pinnedProject ?? (primaryProjects.size === 1 ? [...primaryProjects][0] : undefined),
  );
  const { comment, userId } = maskRecord({ comment: vote.comment, userId: vote.userId }, mask);
  await writer.storeVote(
    {
      ...vote,
      rating: vote.rating ?? null,
      comment,
      userId,
      spanId: vote.spanId ?? null,
      score: null,
      scoreId: null,
      at: Date.now(),
    },
    pinnedProject,
  );
  return { traceId: vote.traceId };
}
