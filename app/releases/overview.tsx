import { ArrowRight, ChartBarStacked, ChevronLeft, ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import { InvalidQuery } from "@/components/ui/invalid-query";
import { EmptyState } from "@/components/ui/empty-state";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { QueryPicker } from "@/components/ui/query-picker";
import { QuerySearch } from "@/components/ui/query-search";
import { StepLink } from "@/components/ui/step-link";
import { compareReleases } from "@/lib/features/releases/compare-releases";
import { listMix } from "@/lib/features/releases/list-releases";
import type { FailureMix, MixPage } from "@/lib/features/releases/responses";
import { isLabelSplit, MIX_SPLITS, SPLIT_NAMES } from "@/lib/features/releases/splits";
import { toJsonText } from "@/lib/shared/json-text";
import { formatCount, formatNumber } from "@/lib/shared/text/format";
import { buildHref } from "@/lib/shared/text/build-href";
import { isVersionLabel, UNSET_LABEL } from "@/lib/shared/text/labels";
import { getQueryValues } from "@/lib/pipeline/views/filter";
import { EnvironmentPicker } from "./environment-picker";
import { LatestRelease } from "./latest-release";
import { MixPanels } from "./mix-panels";
import { buildMixRows } from "./mix-rows";
import { ReleaseFilters } from "./release-filters";
import type { ReleaseViewProps } from "./releases-page";
import { resolveQuery, type ReleaseQuery } from "./resolve-query";
import { VerdictBanner } from "./verdict-banner";

const PATH = "/releases";
const PAGE_SIZE = 20;
const MAX_TREND_RELEASES = 40;

/**
 * Loads one page, from the latest or most frequent values on. `trendMixes` end with `items`, and may start earlier.
 * `olderMix` is the version before the page's first.
 */
async function loadPage(
  query: ReleaseQuery & { search?: string },
  offset: number,
): Promise<MixPage & { trendMixes: FailureMix[]; olderMix?: FailureMix }> {
  const page = await listMix({ ...query, offset, limit: PAGE_SIZE });
  if (!isLabelSplit(query.by)) {
    const trendMixes = page.items.slice(0, Math.max(0, page.total - offset));
    return { ...page, items: trendMixes.slice(-PAGE_SIZE), trendMixes };
  }
  if (!isVersionLabel(query.by)) return { ...page, trendMixes: [] };
  const hasOlder = page.total > offset + PAGE_SIZE;
  const { items } = hasOlder ? await listMix({ ...query, offset, limit: MAX_TREND_RELEASES }) : page;
  return { ...page, trendMixes: query.by === "release" ? items : [], olderMix: items.at(-PAGE_SIZE - 1) };
}

function PageLinks({ hrefs, isByTime }: { hrefs: (string | null)[]; isByTime: boolean }): ReactNode {
  const [nextName, previousName] = isByTime ? ["Older", "Newer"] : ["Less frequent", "More frequent"];
  return (
    <nav aria-label="Pages" className="flex gap-1.5">
      <StepLink href={hrefs[0] ?? null}>
        <ChevronLeft size={14} /> {nextName}
      </StepLink>
      <StepLink href={hrefs[1] ?? null}>
        {previousName} <ChevronRight size={14} />
      </StepLink>
    </nav>
  );
}

export async function Overview({ query }: ReleaseViewProps): Promise<ReactNode> {
  const resolved = await resolveQuery(PATH, query, MIX_SPLITS);
  if ("instead" in resolved) return resolved.instead;
  const { viewQuery, environments, facets } = resolved;
  const { by, ...filter } = viewQuery;
  const q = isLabelSplit(by) ? query.q?.trim() || undefined : undefined;
  const page = Number(query.page ?? 1);
  const isValidPage = Number.isInteger(page) && page >= 1 && page <= 1e7;
  const offset = isValidPage ? (page - 1) * PAGE_SIZE : 0;
  const { items: mixes, other, total, trendMixes, olderMix } = await loadPage({ ...viewQuery, search: q }, offset);
  const pageCount = Math.max(1, Math.ceil(total / PAGE_SIZE));
  const buildPageHref = (pageNumber: number): string =>
    buildHref(PATH, { ...viewQuery, q, page: pageNumber > 1 ? pageNumber : undefined });
  if (!isValidPage || page > pageCount) {
    const problem = { key: "page", value: query.page ?? "", message: `must be a number from 1 to ${pageCount}.` };
    return <InvalidQuery errors={[problem]} fallbackHref={buildPageHref(1)} />;
  }

  const noun = SPLIT_NAMES[by];
  const isByTime = !isLabelSplit(by) || isVersionLabel(by);
  const [latest, previous] = by === "release" && page === 1 && !q ? mixes.toReversed() : [];
  const comparison =
    latest &&
    previous &&
    (await compareReleases({
      ...filter,
      baseline: previous.name ?? UNSET_LABEL,
      candidate: latest.name ?? UNSET_LABEL,
    }));
  const rows = buildMixRows(
    mixes,
    other.map((figures) => ({ ...figures, label: "All others" })),
    (mix, previousMix = olderMix) => {
      const candidate = mix.name ?? UNSET_LABEL;
      // The previous match of a search is not the previous version, which the comparison finds by itself.
      if (q && isByTime) return buildHref("/releases/compare", { ...viewQuery, candidate });
      if (!previousMix || !isLabelSplit(by)) return undefined;
      return buildHref("/releases/compare", { ...viewQuery, baseline: previousMix.name ?? UNSET_LABEL, candidate });
    },
  );

  return (
    <div className="space-y-4 p-4">
      <div className="flex flex-wrap items-center gap-2">
        <EnvironmentPicker path={PATH} query={viewQuery} environments={environments} />
        <QueryPicker
          path={PATH}
          query={viewQuery}
          field="by"
          name="By"
          options={MIX_SPLITS.map((value) => ({ value, label: SPLIT_NAMES[value] }))}
        />
        <ReleaseFilters path={PATH} query={viewQuery} facets={facets} />
      </div>
      {(pageCount > 1 || q) && (
        <div className="flex flex-wrap items-center gap-2">
          {isLabelSplit(by) && (
            <QuerySearch
              path={PATH}
              preservedParams={getQueryValues(viewQuery)}
              q={q}
              label={`Search ${noun.toLowerCase()}s`}
            />
          )}
          <p className="mr-auto text-muted">
            {pageCount > 1 &&
              `${formatNumber(offset + 1)} to ${formatNumber(offset + mixes.length)}, from the ${isByTime ? "latest" : "most frequent"}, of `}
            {formatCount(total, noun.toLowerCase())}
          </p>
          <PageLinks
            isByTime={isByTime}
            hrefs={[page < pageCount ? buildPageHref(page + 1) : null, page > 1 ? buildPageHref(page - 1) : null]}
          />
        </div>
      )}
      {facets.release.every(({ value }) => value === UNSET_LABEL) && (
        <Notice>
          These answers have no release. Set <code>service.version</code> in your traces to tell releases apart.
        </Notice>
      )}
      {mixes.length === 0 ? (
        <EmptyState icon={ChartBarStacked} title="No answers match these filters" />
      ) : (
        <>
          {comparison && (
            <VerdictBanner comparison={comparison}>
              <Link
                href={buildHref("/releases/compare", comparison.pair)}
                className="link inline-flex items-center gap-1"
              >
                See what changed <ArrowRight size={13} />
              </Link>
            </VerdictBanner>
          )}
          {latest && <LatestRelease latest={latest} comparison={comparison} />}
          {mixes.some(({ rechecked, diagnosed }) => rechecked > 0 && rechecked < 0.99 * diagnosed) && (
            <Notice>
              The model has checked only some of these answers, flagged ones first. Rates are weighted for that, so they
              can differ from the counts.
            </Notice>
          )}
          <MixPanels
            json={toJsonText({ rows, trendMixes })}
            split={by}
            hasTrends={!isLabelSplit(by) || (by === "release" && pageCount > 1)}
            hasOlderValues={by === "release" && total > offset + trendMixes.length}
          />
        </>
      )}
    </div>
  );
}
