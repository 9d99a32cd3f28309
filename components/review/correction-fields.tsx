"use client";

import { type ChangeEvent, type ReactNode, useId } from "react";
import type { AnswerView } from "@/lib/pipeline/views/views";
import { getChunkName } from "../evidence/get-chunk-name";
import { editDraft, useDraftedReview } from "./drafts";

interface Props extends Pick<AnswerView, "review" | "chunks" | "dropped"> {
  answerId: string;
  /** The project's routes, as suggestions. */
  routes: string[];
}

const MAX_CORRECTION_LENGTH = 20_000;
const FIELD_CLASS_NAME = "field mt-1 block w-full text-sm font-normal text-ink";

/** Inputs for the correct answer, passage and route. Their draft is saved with the reviewer's next decision. */
export function CorrectionFields({ answerId, review, chunks, dropped, routes }: Props): ReactNode {
  const datalistId = useId();
  const { corrections } = useDraftedReview(answerId, review);
  const getFieldProps = (name: "passage" | "route" | "answer", extraChanges?: object): object => ({
    dir: "auto",
    className: FIELD_CLASS_NAME,
    value: corrections[name] ?? "",
    onChange: (event: ChangeEvent<HTMLInputElement>) =>
      editDraft(answerId, { [name]: event.target.value, ...extraChanges }),
  });
  const passages = [...chunks, ...dropped];
  const selectedIndex = passages.findIndex(
    ({ id, text }) => id === corrections.passageId && text.trim().startsWith(corrections.passage?.trim() ?? ""),
  );

  return (
    <div className="@container">
      <div className="grid gap-x-3 gap-y-2 @xl:grid-cols-2">
        <label className="caption">
          Correct answer
          <textarea rows={2} maxLength={MAX_CORRECTION_LENGTH} {...getFieldProps("answer")} />
        </label>
        <label className="caption">
          Expected passage
          <textarea
            rows={2}
            maxLength={MAX_CORRECTION_LENGTH}
            placeholder="Paste it here"
            {...getFieldProps("passage", { passageId: null })}
          />
        </label>
        {passages.length > 0 && (
          <label className="caption min-w-0 @xl:order-last">
            Or select a retrieved chunk
            <select
              className={`${FIELD_CLASS_NAME} h-7.5`}
              value={selectedIndex}
              onChange={(event) => {
                const { id = null, text } = passages[Number(event.target.value)] ?? {};
                editDraft(answerId, { passageId: id, passage: text?.slice(0, MAX_CORRECTION_LENGTH) ?? null });
              }}
            >
              <option value={-1}>None</option>
              {passages.map((chunk, index) => (
                <option key={index} value={index}>
                  {`${index < chunks.length ? index + 1 : "Dropped"}: ${getChunkName(chunk).slice(0, 40)} · ${chunk.text.slice(0, 50)}`.toWellFormed()}
                </option>
              ))}
            </select>
          </label>
        )}
        <label className="caption">
          Correct route
          <input list={datalistId} maxLength={200} autoComplete="off" {...getFieldProps("route")} />
          <datalist id={datalistId}>
            {routes.map((route) => (
              <option key={route}>{route}</option>
            ))}
          </datalist>
        </label>
      </div>
    </div>
  );
}
