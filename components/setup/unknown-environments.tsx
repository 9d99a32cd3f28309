import type { ReactNode } from "react";
import { Notice } from "../ui/notice";

export function UnknownEnvironments({ names }: { names: string[] }): ReactNode {
  if (names.length === 0) return null;
  return (
    <Notice>
      Nothing is monitored in <bdi>{names.map((name) => `“${name}”`).join(", ")}</bdi>: no answer has that environment.
    </Notice>
  );
}
