import { AppError } from "@/lib/shared/errors";
import { ALL_PROJECTS, hasPermission, type Action, type Caller } from "@/lib/shared/caller";

const ACTION_LABELS: Record<Action, string> = {
  ingest: "send traces",
  feedback: "send feedback",
  read: "read",
  review: "review",
  admin: "change settings or delete data",
};

/** Throws a 401 or 403 error unless `caller` may perform `action` in `project`. */
export function assertPermission(caller: Caller, action: Action, project?: string): void {
  if (hasPermission(caller, action, project)) return;
  if (caller.kind === "nobody")
    throw new AppError(
      "unauthenticated",
      "Authentication required. Sign in, or send a valid API key as `Authorization: Bearer KEY`.",
    );
  const callerLabel = { local: "A cross-site request", person: "Your role", key: "This API key" }[caller.kind];
  const scopeLabel = project === undefined ? "" : project === ALL_PROJECTS ? " in all projects" : " in this project";
  throw new AppError("permission_denied", `${callerLabel} is not allowed to ${ACTION_LABELS[action]}${scopeLabel}.`);
}
