export type Action = "ingest" | "feedback" | "read" | "review" | "admin";

const ALL_ACTIONS: Action[] = ["ingest", "feedback", "read", "review", "admin"];

export const ROLES = {
  viewer: ["read"],
  reviewer: ["read", "review", "feedback"],
  admin: ALL_ACTIONS,
} satisfies Record<string, Action[]>;
export type Role = keyof typeof ROLES;

/** Tracing clients send scores with the key that they send spans with. */
export const KEY_SCOPES = {
  ingest: ["ingest", "feedback"],
  feedback: ["feedback"],
  read: ["read"],
  write: ALL_ACTIONS,
} satisfies Record<string, Action[]>;
export type KeyScope = keyof typeof KEY_SCOPES;

/** The `project` value of a role or key that applies to every project. */
export const ALL_PROJECTS = "";

/** The parts of a request that authentication reads. */
export interface RequestMetadata {
  method: string;
  /** Such as "1.1". Absent over gRPC and under `next dev`. */
  httpVersion?: string;
  /** By lower-case name. */
  header: (name: string) => string | undefined;
}

export interface Caller {
  /** `local` is anyone on this machine while there is no login. */
  kind: "local" | "person" | "key" | "nobody";
  name: string | null;
  grants: { project: string; actions: Action[] }[];
}

export const LOCAL_CALLER: Caller = {
  kind: "local",
  name: null,
  grants: [{ project: ALL_PROJECTS, actions: ALL_ACTIONS }],
};
export const ANONYMOUS_CALLER: Caller = { kind: "nobody", name: null, grants: [] };

/** Lists the projects in which the caller may perform `action`. Undefined means all. */
export function listPermittedProjects({ grants }: Caller, action: Action): string[] | undefined {
  const projects = grants.filter(({ actions }) => actions.includes(action)).map(({ project }) => project);
  return projects.includes(ALL_PROJECTS) ? undefined : projects;
}

export function listPermittedActions(caller: Caller, project: string | undefined): Action[] {
  return ALL_ACTIONS.filter((action) => hasPermission(caller, action, project));
}

/** If `project` is undefined, returns whether the caller may perform `action` in any project. */
export function hasPermission(caller: Caller, action: Action, project?: string): boolean {
  const projects = listPermittedProjects(caller, action);
  return !projects || (project === undefined ? projects.length > 0 : projects.includes(project));
}
