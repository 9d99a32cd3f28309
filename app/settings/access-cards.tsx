import type { ReactNode } from "react";
import { isUserProject, loadWorkspace } from "@/components/shell/workspace";
import { Table } from "@/components/ui/table";
import { ALL_PROJECTS, hasPermission, ROLES, KEY_SCOPES } from "@/lib/shared/caller";
import { listKeys } from "@/lib/features/auth/keys";
import { listAudit } from "@/lib/features/auth/list-audit";
import { listMembers } from "@/lib/features/auth/members";
import { formatDay, formatTime } from "@/lib/shared/text/format";
import { ActionForm } from "@/components/api/action-form";
import { SettingCard } from "./setting-card";

const formatProjectName = (project: string): string => project || "All projects";
const INVITATION_LINK_REVEAL = { field: "link", note: "Share this link. It works once and expires in three days:" };

const ACTIONS_HEADER = <span className="sr-only">Actions</span>;

/** A full-width table in a card. On a phone each row is a heading with its other cells below. */
function CardTable({ head, rows }: { head: ReactNode[]; rows: ReactNode[][] }): ReactNode {
  return (
    rows.length > 0 && (
      <div className="-mx-4 -mt-4 border-b last:-mb-4 last:border-b-0">
        <Table head={head} rows={rows} firstNumericColumn={Infinity} className="stacked" />
      </div>
    )
  );
}

function Timestamp({ at, format }: { at: number; format: (iso: string) => string }): ReactNode {
  const iso = new Date(at).toISOString();
  return (
    <time dateTime={iso} className="whitespace-nowrap">
      {format(iso)}
    </time>
  );
}

function SelectField({
  name,
  values,
  label: formatLabel = String,
}: {
  name: string;
  values: string[];
  label?: (value: string) => string;
}): ReactNode {
  return (
    <select name={name} aria-label={name} className="field h-7 max-w-48 py-0">
      {values.map((value) => (
        <option key={value} value={value}>
          {formatLabel(value)}
        </option>
      ))}
    </select>
  );
}

export async function PeopleCard({ project }: { project: string }): Promise<ReactNode> {
  const { caller } = await loadWorkspace();
  if (!hasPermission(caller, "admin", ALL_PROJECTS)) return null;
  const people = await listMembers();
  const emailInput = (
    <input
      name="email"
      type="email"
      required
      aria-label="Email"
      placeholder="Email"
      className="field h-7 min-w-48 flex-1"
    />
  );
  if (!people.length) {
    return (
      <SettingCard
        title="Users"
        hint="Authentication is off, so only this machine can connect. Once a user exists, users must sign in and exporters need an API key, so create the keys first."
      >
        <ActionForm
          method="PUT"
          path="/api/v1/people"
          fixedFields={{ role: "admin" }}
          buttonLabel="Create the first admin"
          followsLink
        >
          {emailInput}
        </ActionForm>
      </SettingCard>
    );
  }
  const rows = people.map((person) => [
    person.email,
    formatProjectName(person.project),
    person.role,
    <div key={person.email + person.project} className="flex flex-wrap items-start justify-end gap-2">
      <ActionForm
        method="POST"
        path="/api/v1/people/link"
        fixedFields={{ email: person.email }}
        buttonLabel="Reset password"
        reveal={INVITATION_LINK_REVEAL}
      />
      <ActionForm
        method="PUT"
        path="/api/v1/people"
        fixedFields={{ ...person, role: null }}
        buttonLabel="Remove"
        confirmMessage={`Remove ${person.email}?`}
      />
    </div>,
  ]);
  return (
    <SettingCard
      title="Users"
      hint="A viewer reads. A reviewer also reviews. An admin also changes settings, creates keys and deletes data."
    >
      <CardTable head={["Email", "Project", "Role", ACTIONS_HEADER]} rows={rows} />
      <ActionForm method="PUT" path="/api/v1/people" buttonLabel="Assign role" reveal={INVITATION_LINK_REVEAL}>
        {emailInput}
        <SelectField name="project" values={[project, ALL_PROJECTS]} label={formatProjectName} />
        <SelectField name="role" values={Object.keys(ROLES)} />
      </ActionForm>
    </SettingCard>
  );
}

export async function KeysCard({ project }: { project: string }): Promise<ReactNode> {
  const { caller } = await loadWorkspace();
  const canChooseAllProjects = hasPermission(caller, "admin", ALL_PROJECTS);
  // A key's project overrides `service.name`, so the default value must not be the demo or a placeholder project.
  const hasUserTraces = await isUserProject(project);
  const rows = (await listKeys()).map((key) => [
    key.name,
    <code key="id">{key.id}…</code>,
    formatProjectName(key.project),
    key.scope,
    <Timestamp key="made" at={key.createdAt} format={formatDay} />,
    <ActionForm
      key={key.id}
      method="DELETE"
      path={`/api/v1/keys/${key.id}`}
      buttonLabel="Revoke"
      confirmMessage={`Revoke ${key.name}? Requests that use it will be rejected.`}
    />,
  ]);
  return (
    <SettingCard
      title="API keys"
      hint="An ingest key sends traces and feedback into its project, and cannot read. A feedback key is safe in a web page. Leave the project empty for all."
    >
      <CardTable head={["Name", "Key", "Project", "Scope", "Created", ACTIONS_HEADER]} rows={rows} />
      <ActionForm
        method="POST"
        path="/api/v1/keys"
        buttonLabel="Create key"
        reveal={{ field: "key", note: "Copy it now. It is not shown again:" }}
      >
        <input name="name" required aria-label="Name" placeholder="Key name" className="field h-7 min-w-48 flex-1" />
        <input
          name="project"
          aria-label="Project of the key"
          required={!canChooseAllProjects}
          defaultValue={hasUserTraces || !canChooseAllProjects ? project : ""}
          placeholder="All projects"
          className="field h-7 w-40"
        />
        <SelectField name="scope" values={Object.keys(KEY_SCOPES)} />
      </ActionForm>
    </SettingCard>
  );
}

export async function AuditCard(): Promise<ReactNode> {
  const rows = (await listAudit()).map(({ at, actor, project, action }) => [
    action,
    actor ?? "This machine",
    formatProjectName(project),
    <Timestamp key="time" at={at} format={formatTime} />,
  ]);
  return (
    <SettingCard title="Audit log" hint="Recent access changes, settings changes and deletions. Times are UTC.">
      <CardTable head={["Action", "Actor", "Project", "Time"]} rows={rows} />
      {!rows.length && <p className="text-muted">No events yet.</p>}
    </SettingCard>
  );
}
