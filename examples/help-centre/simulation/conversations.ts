import type { HelpCentreLanguage } from "../language";
import type { SimulationRandom } from "../random";
import { INFORMATION_NEEDS } from "./needs";

export interface SimulatedQuestion {
  text: string;
  language: HelpCentreLanguage;
  fact?: RegExp;
}

const LEAD_INS = ["Hi, ", "Hello! ", "Quick question: ", "Hey, ", "Sorry, one question. ", "Urgent: "];
const SIGN_OFFS = [" Thanks!", " Thanks in advance.", " Please help.", " Thank you"];
const GOODBYES = ["Thanks!", "thank you", "Great, thanks", "cheers", "Perfect, bye"];

/**
 * Plans conversations with about `turnCount` questions in all. Each need is sampled in proportion to its weight, so
 * that releases get similar traffic.
 */
export function planConversations(turnCount: number, random: SimulationRandom): SimulatedQuestion[][] {
  const TURNS_PER_CONVERSATION = 1.2;
  const step = INFORMATION_NEEDS.reduce((sum, { weight }) => sum + weight, 0) / (turnCount / TURNS_PER_CONVERSATION);
  const planned: { order: number; questions: SimulatedQuestion[] }[] = [];
  let accumulatedWeight = random.next() * step;
  for (const { weight, language = "English", fact, questions, followUp } of INFORMATION_NEEDS) {
    for (accumulatedWeight += weight; accumulatedWeight >= step; accumulatedWeight -= step) {
      const text = random.pick(questions);
      const isEnglishFactQuestion = language === "English" && fact !== undefined;
      const conversation: SimulatedQuestion[] = [
        { text: isEnglishFactQuestion ? addTypingNoise(text, random) : text, language, fact },
      ];
      if (followUp && random.chance(0.3)) conversation.push({ text: followUp.question, language, fact: followUp.fact });
      if (isEnglishFactQuestion && random.chance(0.07)) conversation.push({ text: random.pick(GOODBYES), language });
      planned.push({ order: random.next(), questions: conversation });
    }
  }
  return planned.sort((a, b) => a.order - b.order).map(({ questions }) => questions);
}

function addTypingNoise(question: string, random: SimulationRandom): string {
  let text = question;
  if (random.chance(0.12)) text = text.replace(/\b([a-z]{3})([a-z])([a-z])(?=[a-z]{2})/, "$1$3$2");
  if (random.chance(0.3)) text = random.pick(LEAD_INS) + text;
  if (random.chance(0.2)) text = text.replace(/(\w)$/, "$1.") + random.pick(SIGN_OFFS);
  if (random.chance(0.2)) text = text.toLowerCase().replace(/\?$/, "");
  return text;
}
