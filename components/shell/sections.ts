import { ChartBarStacked, FileText, FlaskConical, Inbox, MessagesSquare, Plug, Settings, Wrench } from "lucide-react";
import type { Action } from "@/lib/shared/caller";

export const SECTIONS = [
  { path: "/inbox", name: "Inbox", icon: Inbox },
  { path: "/fixes", name: "Fixes", icon: Wrench },
  { path: "/answers", name: "Answers", icon: MessagesSquare },
  { path: "/documents", name: "Documents", icon: FileText },
  { path: "/releases", name: "Releases", icon: ChartBarStacked },
  { path: "/evals", name: "Evals", icon: FlaskConical },
  { path: "/setup", name: "Setup", icon: Plug },
  { path: "/settings", name: "Settings", icon: Settings },
] as const;

export type NavigationSection = (typeof SECTIONS)[number]["path"];

/** The tabs of each section, which the palette also lists. */
export const SECTION_TABS: Partial<Record<NavigationSection, Record<string, string>>> = {
  "/inbox": { Triage: "/inbox", "Blind sample": "/inbox/blind", Calibration: "/inbox/calibration" },
  "/releases": { Overview: "/releases", Compare: "/releases/compare", Alerts: "/releases/alerts" },
  "/evals": { Cases: "/evals", Runs: "/evals/runs" },
  "/setup": { Connect: "/setup", Import: "/setup/import" },
};

/** The pages that require more than the "read" permission. */
const REQUIRED_ACTION_BY_PATH: Record<string, Action> = {
  "/inbox/blind": "review",
  "/setup/import": "ingest",
  "/settings": "admin",
};

export function canAccessPage(path: string, actions: Action[]): boolean {
  return actions.includes(REQUIRED_ACTION_BY_PATH[path] ?? "read");
}
