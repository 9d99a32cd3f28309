import type { ReactNode } from "react";
import { formatCount } from "@/lib/shared/text/format";

/**
 * Shows the first `limit` characters of `text`, which can be megabytes long, with a link to the full text at
 * `jsonHref`.
 */
export function TruncatedText({ text, limit, jsonHref }: { text: string; limit: number; jsonHref: string }): ReactNode {
  if (text.length <= limit) return text;
  return (
    <>
      {text.slice(0, limit).toWellFormed()}…{" "}
      <a href={jsonHref} className="link font-sans">
        {formatCount(text.length - limit, "more character")} in the JSON
      </a>
    </>
  );
}
