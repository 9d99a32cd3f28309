import { Info } from "lucide-react";
import type { ReactNode } from "react";
import { getFindingCause } from "@/lib/diagnosis/diagnosis";
import type { AnswerView } from "@/lib/pipeline/views/views";
import { CAUSE_DISPLAY, CauseIcon } from "./causes";
import { Link } from "../ui/link";
import { Scroller } from "../ui/scroller";
import { getPointerFocus } from "./focus";
import { FocusButton } from "./focus-context";

interface Props {
  diagnosis: NonNullable<AnswerView["diagnosis"]>;
  spanHref: (spanId: string) => string;
}

export function OtherFindings({ diagnosis: { findings, claims, reason }, spanHref }: Props): ReactNode {
  const otherFindings = findings.filter(({ message }) => message !== reason);
  if (otherFindings.length === 0) return null;
  return (
    <Scroller label="Other findings" className="card shrink-0 space-y-1.5 px-4 py-2.5 lg:max-h-32">
      <h2 className="caption">Other findings ({otherFindings.length})</h2>
      {otherFindings.map((finding, index) => {
        const { message, pointer, basis } = finding;
        const cause = getFindingCause(finding);
        return (
          <div key={index} className="flex gap-2">
            <span className="mt-0.75">
              {cause ? <CauseIcon cause={cause} size={14} /> : <Info size={14} className="text-muted" />}
            </span>
            <p className="wrap-anywhere">
              {cause && <b className="font-medium">{`${CAUSE_DISPLAY[cause].label}, ${basis}. `}</b>}
              <span className="text-muted">{message}</span>{" "}
              {pointer.text || pointer.chunk !== undefined ? (
                <FocusButton focus={getPointerFocus(claims, pointer)}>Show</FocusButton>
              ) : (
                pointer.spanId && (
                  <Link href={spanHref(pointer.spanId)} className="link">
                    View the span
                  </Link>
                )
              )}
            </p>
          </div>
        );
      })}
    </Scroller>
  );
}
