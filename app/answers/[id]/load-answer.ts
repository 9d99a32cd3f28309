import { cache } from "react";
import { loadWorkspace } from "@/components/shell/workspace";
import { openAnswer } from "@/lib/features/answers/open-answer";
import { getAnswerSpans } from "@/lib/features/answers/get-answer";

export const loadPageAnswer = cache(async (id: string): ReturnType<typeof openAnswer> => {
  await loadWorkspace();
  return openAnswer(id);
});

export const loadSpans = cache(getAnswerSpans);
