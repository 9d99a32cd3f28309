"use client";

import { type ReactNode, useState } from "react";
import { useRequest } from "@/components/api/use-request";
import { applyFieldLabels } from "@/lib/shared/text/field-labels";
import { buildHref } from "@/lib/shared/text/build-href";

/** Tests the `url` that is typed in the enclosing form, or the saved one if that field is empty. */
export function TestWebhook({ project }: { project: string }): ReactNode {
  const { send, pending, error } = useRequest();
  const [successMessage, setSuccessMessage] = useState("");

  function sendTest(form: HTMLFormElement): void {
    const url = (new FormData(form).get("url") as string).trim() || undefined;
    setSuccessMessage("");
    send("POST", buildHref("/api/v1/alerts/test", { project }), { url }, () =>
      setSuccessMessage(
        url ? "The webhook accepted the test. Save to use it." : "The saved webhook accepted the test.",
      ),
    );
  }

  return (
    <>
      <output className={error && !pending ? "text-bad" : "text-muted empty:hidden"}>
        {pending
          ? "Sending…"
          : error
            ? `The test failed. ${applyFieldLabels(error, { url: "Webhook" })}`
            : successMessage}
      </output>
      <button
        type="button"
        className="button"
        disabled={pending}
        onClick={({ currentTarget }) => sendTest(currentTarget.form!)}
      >
        Send a test
      </button>
    </>
  );
}
