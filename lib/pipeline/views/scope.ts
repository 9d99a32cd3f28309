import * as z from "zod";
import { filterSchema, projectNameSchema, type AttributeFilter } from "./filter";

/** The filters allowed on the blind sample. Any other would bias a release's corrected rates. */
export const reviewScopeSchema = filterSchema
  .pick({ environment: true, release: true })
  .extend({ project: projectNameSchema });
export type ReviewScope = z.infer<typeof reviewScopeSchema>;

/** The filters allowed on a calibration. A filter on the cause or on feedback would bias it. */
export type CalibrationScope = ReviewScope & AttributeFilter;
