import type { HelpCentreSection } from "./documents/passage";
import type { PromptTemplate } from "./prompt";

/** Everything that differs between two deployments of the assistant. */
export interface AssistantRelease {
  version: string;
  /** The sections of the help centre that are indexed. */
  sections: HelpCentreSection[];
  /** Below 1, newer passages rank higher. */
  yearlyDecay: number;
  prompt: PromptTemplate;
}

const RULES = [
  "Answer from the numbered passages only. If they do not hold the answer, say so.",
  "Cite the passages you use by number, like [1].",
  "Keep every reply to 90 words or fewer.",
];
const LANGUAGE_RULE = "Match the customer's detected language ({language}).";
const PERK_RULE = "Go the extra mile: where you can, end with a perk or a reassurance that will delight the customer.";

const BASE_CONFIG: Omit<AssistantRelease, "version"> = {
  sections: ["billing", "account", "files", "sharing"],
  yearlyDecay: 0.8,
  prompt: { version: "v7", rules: [...RULES, LANGUAGE_RULE] },
};

export const LATEST_RELEASE: AssistantRelease = {
  ...BASE_CONFIG,
  version: "2.7.1",
  prompt: { version: "v10", rules: [LANGUAGE_RULE, ...RULES] },
};

/** Oldest first. Each release fixes the defect of the previous one. */
export const RELEASES: AssistantRelease[] = [
  { ...BASE_CONFIG, version: "2.3.0" },
  // The re-index leaves out a section.
  { ...BASE_CONFIG, version: "2.4.0", sections: ["billing", "account", "files"] },
  // The decay factor is inverted, so old editions outrank new ones.
  { ...BASE_CONFIG, version: "2.5.0", yearlyDecay: 1.25 },
  // A friendlier prompt invites promises that no passage makes.
  { ...BASE_CONFIG, version: "2.6.0", prompt: { version: "v8", rules: [...RULES, LANGUAGE_RULE, PERK_RULE] } },
  // The shortened prompt omits `LANGUAGE_RULE`.
  { ...BASE_CONFIG, version: "2.7.0", prompt: { version: "v9", rules: RULES } },
  LATEST_RELEASE,
];
