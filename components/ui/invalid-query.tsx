import { Link2Off } from "lucide-react";
import type { ReactNode } from "react";
import { truncateMiddle } from "@/lib/shared/text/format";
import { EmptyState } from "./empty-state";
import { Link } from "./link";

export interface QueryParameterError {
  key: string;
  value: string;
  message: string;
}

export function InvalidQuery({
  errors,
  fallbackHref,
}: {
  errors: QueryParameterError[];
  fallbackHref: string;
}): ReactNode {
  return (
    <EmptyState
      icon={Link2Off}
      title="Invalid URL parameter"
      actions={
        <Link href={fallbackHref} className="button">
          Continue without it
        </Link>
      }
    >
      {errors.map(({ key, value, message }) => (
        <p key={key} className="mt-2">
          <code className="rounded bg-subtle px-1 text-ink">{`${key}=${truncateMiddle(value, 60)}`}</code> {message}
        </p>
      ))}
    </EmptyState>
  );
}
