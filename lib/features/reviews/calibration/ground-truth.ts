/** What graders are compared with: blind reviews, reviews made with the proposed cause visible, or gold chunks. */
export const GROUND_TRUTH_SOURCES = ["blind", "reviews", "gold"] as const;
export type GroundTruthSource = (typeof GROUND_TRUTH_SOURCES)[number];

/** Only this many of the latest answers of each source are used. More would hardly narrow an interval. */
export const MAX_CALIBRATION_CASES = 2000;
