import * as z from "zod";
import type { Setting } from "@/lib/shared/setting";
import type { Score } from "./score";

const COMPARISONS: Record<string, (a: number, b: number) => boolean> = {
  "<": (a, b) => a < b,
  "<=": (a, b) => a <= b,
  ">": (a, b) => a > b,
  ">=": (a, b) => a >= b,
  "=": (a, b) => a === b,
};

/** Parses a rule that defines when a score is a thumbs-down, such as `nps <= 6` or `mood = angry`. */
export function parseVoteRule(line: string): { name: string; isDown(score: Score): boolean } | undefined {
  const [, name, operator = "", operand = ""] =
    /^([^<>=]+)(<=?|>=?|=)=?([^<>=]+)$/.exec(line)?.map((part) => part.trim()) ?? [];
  const text = operand.toLowerCase().replace(/^["']|["']$/g, "");
  const threshold = text === "true" ? 1 : text === "false" ? 0 : Number(text);
  if (!name || !text || (Number.isNaN(threshold) && operator !== "=")) return undefined;
  return {
    name,
    isDown: ({ value, label }) =>
      (operator === "=" && label?.toLowerCase() === text) ||
      Boolean(COMPARISONS[operator]?.(Number(value ?? label ?? NaN), threshold)),
  };
}

const lineSchema = z.string().trim().min(1).max(200);
const schema = z.strictObject({
  votes: z
    .array(lineSchema.refine(parseVoteRule, "must be a comparison such as `nps <= 6` or `mood = angry`"))
    .max(50)
    .default([]),
  signals: z.array(lineSchema).max(50).default([]),
});
export type ScoreRules = z.infer<typeof schema>;

export const DEFAULT_SCORE_RULES: ScoreRules = schema.parse({});

/** The project's rules for which scores are user votes. They override the classification by score name. */
export const SCORE_RULES_SETTING: Setting<ScoreRules> = { name: "scores", schema, reanalyses: true };
