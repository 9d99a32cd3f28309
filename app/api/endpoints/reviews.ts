import * as z from "zod";
import {
  calibrationSchema,
  cellSchema,
  getCalibration,
  listCellAnswers,
} from "@/lib/features/reviews/calibration/get-calibration";
import { inboxCursorSchema, listInbox } from "@/lib/features/reviews/list-inbox";
import { listBlindSample, sampleSchema } from "@/lib/features/reviews/list-sample";
import { decisionSchema, reviewAnswer, revertReview, undoSchema } from "@/lib/features/reviews/review-answer";
import { addMetadataFilters, filterSchema } from "@/lib/pipeline/views/filter";
import { answerPageSchema } from "@/lib/features/answers/responses";
import { calibrationViewSchema } from "@/lib/features/reviews/calibration/responses";
import { reviewSchema } from "@/lib/diagnosis/review";
import { defineEndpoint, type Endpoint } from "../endpoint";

export const reviewEndpoints: Endpoint[] = [
  defineEndpoint({
    method: "POST",
    path: "/answers/:id/review",
    summary: "Record a reviewer's decision",
    body: decisionSchema,
    response: reviewSchema,
    run: ({ id, body }) => reviewAnswer(id, body),
  }),
  defineEndpoint({
    method: "DELETE",
    path: "/answers/:id/review",
    summary: "Undo the review with this `time`, and restore the previous one",
    query: undoSchema,
    response: z.object({ review: reviewSchema.nullable() }),
    run: ({ id, query }) => revertReview(id, query),
  }),
  defineEndpoint({
    method: "GET",
    path: "/inbox",
    summary: "List the flagged answers that have no review, thumbs-down first",
    query: addMetadataFilters(filterSchema.extend({ cursor: inboxCursorSchema })),
    response: answerPageSchema,
    run: ({ query: { cursor, ...filter } }) => listInbox(filter, cursor),
  }),
  defineEndpoint({
    method: "GET",
    path: "/inbox/sample",
    summary: "List a random sample of all answers, with their causes hidden",
    query: sampleSchema,
    response: answerPageSchema,
    run: ({ query }) => listBlindSample(query),
  }),
  defineEndpoint({
    method: "GET",
    path: "/calibration",
    summary: "Evaluate each grader against reviews or gold chunks",
    query: calibrationSchema,
    response: calibrationViewSchema,
    run: ({ query }) => getCalibration(query),
  }),
  defineEndpoint({
    method: "GET",
    path: "/calibration/answers",
    summary: "List the answers in one cell of a grader's confusion matrix",
    query: cellSchema,
    response: answerPageSchema.extend({ name: z.string().nullable(), count: z.number() }),
    run: ({ query }) => listCellAnswers(query),
  }),
];
