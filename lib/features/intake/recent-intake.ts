import { authorizeAction } from "@/lib/features/auth/authorize";
import { listPermittedProjects } from "@/lib/shared/caller";
import type { RecentIntake } from "@/lib/ingest/receiver/intake-log";

/** The last accepted request of `project`, the latest rejected requests, and the OTLP endpoint URLs. */
export async function getRecentIntake(project?: string): Promise<RecentIntake & { otlpUrl: string; grpcUrl: string }> {
  const { intake, caller, grpcUrl, otlpUrl } = await authorizeAction("read", project);
  return {
    ...(await intake.recent(project === undefined ? listPermittedProjects(caller, "read") : [project])),
    otlpUrl,
    grpcUrl,
  };
}
