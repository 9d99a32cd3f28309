import type { HelpCentreLanguage } from "../language";

export type HelpCentreSection = "billing" | "account" | "files" | "sharing" | "forum";

export interface HelpCentrePassage {
  id: string;
  /** Shared by the editions and the translations of one article. */
  article: string;
  section: HelpCentreSection;
  language: HelpCentreLanguage;
  title: string;
  source: string;
  updated: string;
  text: string;
}

export function createPassage(
  section: HelpCentreSection,
  article: string,
  updated: string,
  title: string,
  text: string,
): HelpCentrePassage {
  const source = `https://help.fernvault.example/${section}/${article}`;
  return { id: article, article, section, language: "English", title, source, updated, text };
}
