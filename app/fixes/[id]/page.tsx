import { FileText, Wrench } from "lucide-react";
import type { Metadata } from "next";
import { type ReactNode, Suspense } from "react";
import { FilterBar } from "@/components/answer-list/filter-bar";
import { AnswerTable } from "@/components/answer-list/answer-table";
import { CauseIcon, getCauseTintStyle } from "@/components/evidence/causes";
import { GroupReplays } from "@/components/replay/group-replays";
import { MakeGroupCases } from "@/components/fixing/make-group-cases";
import { EmptyState } from "@/components/ui/empty-state";
import { InvalidQuery } from "@/components/ui/invalid-query";
import { FactList } from "@/components/ui/fact-list";
import { Panel } from "@/components/ui/panel";
import { IfPermitted } from "@/components/shell/permissions";
import { formatCount, formatDay, formatNumber } from "@/lib/shared/text/format";
import { Link } from "@/components/ui/link";
import { Shell } from "@/components/shell/shell";
import type { SearchParamsProps } from "@/components/shell/workspace";
import { getCauseName } from "@/lib/diagnosis/cause-names";
import { getFix, type FixListScope } from "@/lib/features/fixes/list-fixes";
import { listAnswers } from "@/lib/features/answers/list-answers";
import type { FixGroup } from "@/lib/features/fixes/responses";
import { buildHref } from "@/lib/shared/text/build-href";
import { UNSET_LABEL, shortenLabelValue } from "@/lib/shared/text/labels";
import { isFiltered, listScopeMenus, readScope } from "../scope";
import { StateTag } from "../state-tag";
import { FixActions } from "./actions";
import { ByRelease } from "./by-release";
import { OnsetChanges } from "./onset-changes";

export const metadata: Metadata = { title: "Fix" };

const MAX_VISIBLE_ANSWERS = 20;
const MAX_VISIBLE_PARTS = 10;

function GroupStats({ group, scope }: { group: FixGroup; scope: FixListScope }): ReactNode {
  const { cause, answers, users, reviewed, began, firstSeen, lastSeen, fixed, owner } = group;
  const facts = {
    Cause: getCauseName(cause, group.kind === "refusals"),
    [scope.release ? `Answers in ${shortenLabelValue(scope.release, 16)}` : "Answers"]: formatNumber(answers),
    Users: users ? formatNumber(users) : "Not recorded",
    Reviewed: formatNumber(reviewed),
    Owner: <bdi>{owner ?? "Nobody"}</bdi>,
    "First seen (UTC)": (
      <>
        {formatDay(firstSeen)}
        {began && (
          <>
            , in <bdi>{shortenLabelValue(began, 24)}</bdi>
          </>
        )}
      </>
    ),
    "Last seen (UTC)": formatDay(lastSeen),
    ...(fixed && { "Marked fixed": `${formatDay(fixed.time)}${fixed.actor ? `, by ${fixed.actor}` : ""}` }),
  };
  return <FactList facts={facts} className="border-t px-4 py-2.5" />;
}

function GroupPartList({ group: { parts, chunk }, project }: { group: FixGroup; project: string }): ReactNode {
  const visibleParts = parts.length === 0 && chunk ? [{ name: "Open the passage", chunk }] : parts;
  return (
    <ul className="mt-2 flex flex-wrap gap-1.5 empty:hidden">
      {visibleParts.slice(0, MAX_VISIBLE_PARTS).map(({ name, chunk: key }) => (
        <li key={name} className="flex max-w-full">
          {key ? (
            <Link href={buildHref(`/documents/${key}`, { project })} className="button shrink! overflow-hidden">
              <FileText size={13} /> <bdi className="truncate">{name}</bdi>
            </Link>
          ) : (
            <bdi className="tag block shrink truncate">{name}</bdi>
          )}
        </li>
      ))}
      {parts.length > MAX_VISIBLE_PARTS && (
        <li className="self-center text-xs text-muted">and {formatNumber(parts.length - MAX_VISIBLE_PARTS)} more</li>
      )}
    </ul>
  );
}

async function GroupDetails({ group, scope }: { group: FixGroup; scope: FixListScope }): Promise<ReactNode> {
  const filter = { ...scope, fix: group.id };
  const { items } = await listAnswers(filter, { limit: MAX_VISIBLE_ANSWERS });
  return (
    <div className="space-y-4 p-4">
      <div className="card overflow-hidden shadow-xs">
        <div className="px-4 py-3" style={getCauseTintStyle(group.cause)}>
          <div className="flex flex-wrap items-center gap-x-2.5 gap-y-1.5">
            <h2 className="flex items-center gap-2 text-[1.0625rem] font-semibold tracking-tight wrap-anywhere">
              <CauseIcon cause={group.cause} size={19} /> {group.title}
            </h2>
            <StateTag group={group} />
            <FixActions group={group} scope={scope} />
          </div>
          <p className="mt-1.5 max-w-5xl text-[0.9375rem] leading-6">{group.advice}</p>
          <GroupPartList group={group} project={scope.project} />
          <MakeGroupCases groupId={group.id} scope={scope} />
        </div>
        <GroupStats group={group} scope={scope} />
      </div>
      <GroupReplays fix={group.id} scope={scope} />
      {group.releases.length > 1 && <ByRelease group={group} scope={scope} />}
      {group.onset && (
        <Suspense fallback={<Panel title="What changed" hint="Comparing the releases…" />}>
          <OnsetChanges
            pair={{ project: scope.project, environment: group.environment ?? UNSET_LABEL, ...group.onset }}
          />
        </Suspense>
      )}
      <Panel
        title="Latest answers"
        actions={
          <>
            {group.reviewed < group.answers && (
              <IfPermitted action="review">
                <Link href={buildHref("/inbox", filter)} className="link">
                  Review one by one
                </Link>
              </IfPermitted>
            )}
            <Link href={buildHref("/answers", filter)} className="link">
              List {formatCount(group.answers, "answer")}
            </Link>
          </>
        }
      >
        <AnswerTable answers={items} filter={filter} />
      </Panel>
    </div>
  );
}

export default async function FixPage({
  params,
  searchParams,
}: SearchParamsProps & { params: Promise<{ id: string }> }): Promise<ReactNode> {
  const { scope, problems } = await readScope(searchParams);
  const { id } = await params;
  const path = `/fixes/${encodeURIComponent(id)}`;
  const group = await getFix(id, scope);
  return (
    <Shell section="/fixes" project={scope.project} back={buildHref("/fixes", scope)} title="Group">
      {problems.length > 0 ? (
        <InvalidQuery errors={problems} fallbackHref={buildHref(path, scope)} />
      ) : (
        <FilterBar
          path={path}
          filter={scope}
          defaults={undefined}
          choices={await listScopeMenus(scope)}
          builtInFilters={["attributes"]}
        >
          {group ? (
            <GroupDetails group={group} scope={scope} />
          ) : isFiltered(scope) ? (
            <EmptyState icon={Wrench} title="No answer of this group matches these filters" />
          ) : (
            <EmptyState icon={Wrench} title="No answer is in this group">
              Its answers may have been given another cause, moved to another group, or deleted.
            </EmptyState>
          )}
        </FilterBar>
      )}
    </Shell>
  );
}
