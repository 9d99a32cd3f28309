import { ARTICLES } from "./documents/articles";
import { FORUM } from "./documents/forum";
import type { HelpCentreSection } from "./documents/passage";
import { TRANSLATIONS } from "./documents/translations";
import { computeTermCoverage, extractTopicTerms } from "./terms";

interface Specialist {
  /** Its line in the system prompt. */
  role: string;
  /** The sections that it searches first. All sections if undefined. */
  sections?: HelpCentreSection[];
  keywords: string[];
}

export const SPECIALISTS = {
  billing: {
    role: "You are the specialist for plans, payments and invoices.",
    sections: ["billing"],
    keywords:
      extractTopicTerms(`plan cost refund cancel subscription invoice VAT pay payment card discount trial upgrade downgrade
      billing annual monthly Abo kündigen Rechnung cancelar suscripción factura résilier abonnement facture`),
  },
  account: {
    role: "You are the specialist for signing in, security and teams.",
    sections: ["account"],
    keywords:
      extractTopicTerms(`account password reset sign two-factor email locked SSO SAML member admin invitation data encrypted
      GDPR Passwort contraseña passe`),
  },
  files: {
    role: "You are the specialist for files, sync and sharing.",
    sections: ["files", "sharing"],
    keywords:
      extractTopicTerms(`file folder upload restore trash version offline sync conflict app device photo backup share link
      guest permission Datei Papierkorb archivo papelera fichier corbeille`),
  },
  general: { role: "You take the questions that no specialist covers.", keywords: [] },
} satisfies Record<string, Specialist>;

export type SpecialistName = keyof typeof SPECIALISTS;
export type AssistantRoute = SpecialistName | "small_talk" | "out_of_scope";

const SMALL_TALK_PATTERN = /^(hi|hello|hey|good|thanks?|thank you|cheers|bye|great|perfect|who are you|are you)\b/i;
const VOCABULARY = extractTopicTerms([...ARTICLES, ...TRANSLATIONS, ...FORUM].map(({ text }) => text).join(" "));

export function findSpecialist(route: AssistantRoute): Specialist | undefined {
  return route === "small_talk" || route === "out_of_scope" ? undefined : SPECIALISTS[route];
}

export function chooseRoute(query: string): AssistantRoute {
  const queryTerms = extractTopicTerms(query);
  const computeKeywordCoverage = (name: SpecialistName): number =>
    computeTermCoverage(queryTerms, SPECIALISTS[name].keywords);
  const names = Object.keys(SPECIALISTS) as SpecialistName[];
  const best = names.reduce((a, b) => (computeKeywordCoverage(b) > computeKeywordCoverage(a) ? b : a));
  if (computeKeywordCoverage(best) > 0) return best;
  if (/fernvault/i.test(query) || (queryTerms.length > 1 && computeTermCoverage(queryTerms, VOCABULARY) > 0.6))
    return "general";
  return SMALL_TALK_PATTERN.test(query) && queryTerms.length < 3 ? "small_talk" : "out_of_scope";
}
