import Form from "next/form";
import type { ReactNode } from "react";
import { Notice } from "@/components/ui/notice";

/**
 * Asks for a project name. Masking must be configured before the first trace, when the project is not in the list yet.
 */
export function ProjectNameForm({ project, tab }: { project: string | undefined; tab: string }): ReactNode {
  return (
    <Notice>
      {project ? (
        <>
          These settings apply only to the project “<bdi>{project}</bdi>”.
        </>
      ) : (
        "Each project has its own settings."
      )}{" "}
      To set up your application before its first trace, give its <code>service.name</code>.
      <Form action="/settings" prefetch={false} className="mt-1.5 mb-1 flex flex-wrap gap-1.5">
        <input type="hidden" name="tab" value={tab} />
        <input
          name="project"
          required
          aria-label="Project to set up"
          placeholder="my-rag-app"
          className="field h-7 w-48"
        />
        <button className="button">Open its settings</button>
      </Form>
    </Notice>
  );
}
