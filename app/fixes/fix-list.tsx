import { UserRound, Wrench } from "lucide-react";
import type { ReactNode } from "react";
import { CauseIcon } from "@/components/evidence/causes";
import { EmptyState } from "@/components/ui/empty-state";
import { Link } from "@/components/ui/link";
import { PAGE_SIZE, Pager } from "@/components/ui/pager";
import { getCauseName } from "@/lib/diagnosis/cause-names";
import { listFixes, type FixListScope } from "@/lib/features/fixes/list-fixes";
import type { FixGroup } from "@/lib/features/fixes/responses";
import { formatDay, formatNumber } from "@/lib/shared/text/format";
import { buildHref } from "@/lib/shared/text/build-href";
import { shortenLabelValue } from "@/lib/shared/text/labels";
import { isFiltered } from "./scope";
import { StateTag } from "./state-tag";
import { Trend } from "./trend";

function GroupTitle({ group, scope }: { group: FixGroup; scope: FixListScope }): ReactNode {
  const { id, cause, kind, title, parts, owner } = group;
  return (
    <div className="flex gap-2.5">
      <span className="mt-0.5">
        <CauseIcon cause={cause} size={16} />
      </span>
      <div className="min-w-0">
        <div className="flex flex-wrap items-center gap-x-2">
          <Link
            href={buildHref(`/fixes/${id}`, scope)}
            className="font-medium wrap-anywhere after:absolute after:inset-0"
          >
            {title}
          </Link>
          <StateTag group={group} />
          {owner && (
            <span className="tag max-w-48">
              <UserRound size={12} aria-label="Owner" className="shrink-0" /> <bdi className="truncate">{owner}</bdi>
            </span>
          )}
        </div>
        <p className="truncate text-xs text-muted">
          {getCauseName(cause, kind === "refusals")}
          {parts.length > 0 && ` · ${parts.map(({ name }) => name).join(", ")}`}
        </p>
      </div>
    </div>
  );
}

function GroupRow({ group, scope }: { group: FixGroup; scope: FixListScope }): ReactNode {
  const { answers, users, began, firstSeen } = group;
  return (
    <tr className="relative hover:bg-subtle/70">
      <th scope="row" className="font-normal">
        <GroupTitle group={group} scope={scope} />
      </th>
      <td className="text-right font-medium tabular-nums">{formatNumber(answers)}</td>
      <td className="text-right tabular-nums max-sm:hidden">{users ? formatNumber(users) : "–"}</td>
      <td className="pl-8! max-lg:hidden">
        <Trend group={group} />
      </td>
      <td className="max-md:hidden">
        {began && (
          <span dir="auto" className="block truncate text-left">
            {shortenLabelValue(began, 16)}
          </span>
        )}
        <span className="text-xs text-muted">{formatDay(firstSeen)}</span>
      </td>
    </tr>
  );
}

export async function FixList({
  scope,
  state,
  offset,
}: {
  scope: FixListScope;
  state: "open" | "fixed";
  offset: number;
}): Promise<ReactNode> {
  const { items, counts } = await listFixes({ ...scope, state, offset, limit: PAGE_SIZE });
  const total = state === "open" ? counts.open + counts.reopened : counts.fixed;
  if (total === 0) {
    if (isFiltered(scope)) return <EmptyState icon={Wrench} title={`No ${state} group matches these filters`} />;
    return state === "open" ? (
      <EmptyState icon={Wrench} title="Nothing to fix">
        Failures appear here, grouped by the change that would fix them.
      </EmptyState>
    ) : (
      <EmptyState icon={Wrench} title="No group is marked fixed">
        A group that you mark fixed stays here, and reopens automatically if it recurs in a later release.
      </EmptyState>
    );
  }
  return (
    <>
      <table aria-label="Fixes" className="data-table table-fixed">
        <thead>
          <tr>
            <th scope="col">What to fix</th>
            <th scope="col" className="w-20 text-right">
              Answers
            </th>
            <th scope="col" className="w-18 text-right max-sm:hidden">
              Users
            </th>
            <th scope="col" className="w-72 pl-8! max-lg:hidden">
              Trend
            </th>
            <th scope="col" className="w-36 max-md:hidden">
              First seen (UTC)
            </th>
          </tr>
        </thead>
        <tbody>
          {items.map((group) => (
            <GroupRow key={group.id} group={group} scope={scope} />
          ))}
        </tbody>
      </table>
      <Pager
        total={total}
        noun="group"
        offset={offset}
        buildPageHref={(pageOffset) => buildHref("/fixes", { ...scope, state, offset: pageOffset || undefined })}
      />
    </>
  );
}
