import * as z from "zod";
import { parseNestedValue } from "@/lib/assembly/conventions/values";
import { CAUSE_NAMES } from "@/lib/diagnosis/cause-names";
import { CAUSES } from "@/lib/diagnosis/diagnosis";
import type { AttributeValue } from "@/lib/ingest/otlp/span";
import { reviewSchema } from "@/lib/diagnosis/review";
import { normalizeColumnName } from "./columns";

/** Accepts a cause's display name as well as its id, because reviewers type the display name into spreadsheets. */
const resolveCauseName = (name: unknown): unknown =>
  CAUSES.find((cause) =>
    [cause, CAUSE_NAMES[cause]].map(normalizeColumnName).includes(normalizeColumnName(String(name))),
  ) ?? name;

/** A review in an imported row. */
export const rowReviewSchema = reviewSchema.extend({
  cause: z.preprocess(resolveCauseName, z.enum(CAUSES, `must be one of ${CAUSES.join(", ")}`)),
  corrections: z.preprocess(
    (value) => parseNestedValue(value as AttributeValue) ?? undefined,
    reviewSchema.shape.corrections,
  ),
  time: reviewSchema.shape.time.nullish(),
});
export type RowReview = z.infer<typeof rowReviewSchema>;
