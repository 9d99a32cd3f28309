import type { Metadata } from "next";
import type { ReactNode } from "react";
import { AttributePicker } from "@/components/answer-list/attribute-chips";
import { readFilter } from "@/components/answer-list/read-filter";
import { InvalidQuery } from "@/components/ui/invalid-query";
import { parseOffset, PAGE_SIZE } from "@/components/ui/pager";
import { QuerySearch } from "@/components/ui/query-search";
import { ReadOnlyNote } from "@/components/ui/read-only-note";
import { IfPermitted } from "@/components/shell/permissions";
import { Shell } from "@/components/shell/shell";
import { resolveProject, type SearchParamsProps } from "@/components/shell/workspace";
import { Tabs } from "@/components/ui/tabs";
import { USAGE_KINDS } from "@/lib/diagnosis/chunk-usage";
import { buildHref } from "@/lib/shared/text/build-href";
import { getQueryValues, pickAttributeFilter } from "@/lib/pipeline/views/filter";
import { DocumentList } from "./document-list";
import { UploadButton } from "./upload-button";

export const metadata: Metadata = { title: "Documents" };

export default async function DocumentsPage({ searchParams }: SearchParamsProps): Promise<ReactNode> {
  const query = getQueryValues(await searchParams);
  const { project = "default" } = await resolveProject(query.project);
  const uploaded = query.uploaded === "true";
  const q = query.q?.trim().slice(0, 200);
  const sort = USAGE_KINDS.find((count) => count === query.sort) ?? "blamed";
  const { filter, problems } = readFilter(query);
  // No answer retrieves an upload, so that tab has no filters.
  const scope = { project, ...(!uploaded && pickAttributeFilter(filter)) };
  const listParameters = { ...scope, q, sort };
  const tabs = [
    { name: "Retrieved", href: buildHref("/documents", { project }) },
    { name: "Uploaded", href: buildHref("/documents", { project, uploaded: true }) },
  ];
  return (
    <Shell
      section="/documents"
      project={project}
      tools={<Tabs tabs={tabs} current={uploaded ? "Uploaded" : "Retrieved"} />}
    >
      <div className="flex flex-wrap items-center gap-2 border-b px-4 py-2.5">
        <QuerySearch
          path="/documents"
          preservedParams={uploaded ? { project, uploaded: "true" } : getQueryValues({ ...scope, sort })}
          q={q}
          label="Search documents"
          placeholder="Search names and sources"
        />
        {!uploaded && <AttributePicker path="/documents" query={listParameters} />}
        {uploaded && (
          <IfPermitted
            action="admin"
            fallback={<ReadOnlyNote className="ml-auto">Uploading needs the admin role</ReadOnlyNote>}
          >
            <UploadButton project={project} />
          </IfPermitted>
        )}
      </div>
      {problems.length > 0 ? (
        <InvalidQuery errors={problems} fallbackHref={buildHref("/documents", scope)} />
      ) : (
        <DocumentList query={{ ...scope, uploaded, q, sort, offset: parseOffset(query.offset), limit: PAGE_SIZE }} />
      )}
    </Shell>
  );
}
