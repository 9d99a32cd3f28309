import { authorizeAction } from "@/lib/features/auth/authorize";

export async function previewRetention(project: string, days: number): Promise<{ answers: number }> {
  const { reports } = await authorizeAction("admin", project);
  return { answers: await reports.countExpiringAnswers(project, days) };
}
