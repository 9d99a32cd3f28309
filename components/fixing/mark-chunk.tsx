"use client";

import { Flag } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useId, useRef } from "react";
import type { ChunkMark } from "@/lib/pipeline/views/marks";
import { formatTime } from "@/lib/shared/text/format";
import { buildHref } from "@/lib/shared/text/build-href";
import { Popover } from "../ui/popover";
import { usePermission } from "../shell/permissions";
import { useRequest } from "../api/use-request";

const MARK_STATE_DESCRIPTIONS = { stale: "It was correct, but is out of date.", wrong: "It is false or misleading." };
const MARKED_CLASS_NAME = "tag bg-warn-soft text-warn";

interface Props {
  project: string;
  id: string;
  mark: ChunkMark | null;
  onSaved?: () => void;
}

export function MarkChunk({ project, id, mark, onSaved }: Props): ReactNode {
  const router = useRouter();
  const popoverId = useId();
  const formRef = useRef<HTMLFormElement>(null);
  const { send, pending, error } = useRequest();
  const saveMark = (body?: object): void =>
    send(body ? "PUT" : "DELETE", buildHref(`/api/v1/chunks/${id}/mark`, { project }), body, () => {
      formRef.current?.hidePopover();
      onSaved?.();
      router.refresh();
    });
  const markedBy = mark && `Marked by ${mark.actor ?? "a reviewer"}, ${formatTime(mark.time)} UTC`;
  if (!usePermission("review")) {
    return (
      mark && (
        <span title={[markedBy, mark.note].filter(Boolean).join(": ")} className={MARKED_CLASS_NAME}>
          <Flag size={12} /> Marked {mark.state}
        </span>
      )
    );
  }
  return (
    <>
      <button
        popoverTarget={popoverId}
        className={
          mark
            ? MARKED_CLASS_NAME
            : "inline-flex h-6 shrink-0 items-center gap-1 text-xs font-medium text-muted hover:text-ink"
        }
      >
        <Flag size={12} /> {mark ? `Marked ${mark.state}` : "Mark stale or wrong"}
      </button>
      <Popover
        ref={formRef}
        id={popoverId}
        key={mark?.time}
        aria-label="Mark this chunk"
        className="w-96 space-y-2.5 text-sm sm:[position-try-fallbacks:flip-block]!"
        onSubmit={(event) => {
          event.preventDefault();
          const fields = new FormData(event.currentTarget);
          saveMark({ state: fields.get("state"), since: fields.get("since") || null, note: fields.get("note") });
        }}
      >
        <fieldset>
          <legend className="caption mb-1">Every answer that uses this chunk is diagnosed again</legend>
          {Object.entries(MARK_STATE_DESCRIPTIONS).map(([state, description]) => (
            <label key={state} className="flex cursor-pointer items-center gap-2 rounded-md px-1 py-1 hover:bg-subtle">
              <input
                type="radio"
                name="state"
                value={state}
                defaultChecked={state === (mark?.state ?? "stale")}
                className="accent-accent"
              />
              <b className="font-medium capitalize">{state}</b>{" "}
              <span className="text-xs text-muted">{description}</span>
            </label>
          ))}
        </fieldset>
        <label className="block">
          <span className="font-medium">Since (UTC)</span>
          <span className="block text-xs text-muted">
            Earlier answers are not affected. Leave empty for all answers.
          </span>
          <input type="date" name="since" defaultValue={mark?.since ?? ""} className="field mt-1" />
        </label>
        <input
          name="note"
          dir="auto"
          aria-label="Note"
          placeholder="Correction (optional)"
          maxLength={2000}
          defaultValue={mark?.note ?? ""}
          className="field block w-full"
        />
        {mark && <p className="text-xs text-muted">{markedBy}</p>}
        {error && (
          <p role="alert" className="text-bad">
            Not saved. {error}
          </p>
        )}
        <div className="flex justify-end gap-2">
          {mark && (
            <button type="button" className="button" disabled={pending} onClick={() => saveMark()}>
              Remove the mark
            </button>
          )}
          <button className="button button-primary" disabled={pending}>
            Save
          </button>
        </div>
      </Popover>
    </>
  );
}
