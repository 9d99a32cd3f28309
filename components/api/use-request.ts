import { useMutation } from "@tanstack/react-query";
import { useTransition } from "react";
import type { AppError } from "@/lib/shared/errors";
import { callApi } from "./call-api";

interface Request {
  /** Calls the API, then `onDone` with the response body on success, or `onError` on failure. */
  send: (
    method: string,
    path: string,
    body: object | undefined,
    onDone: (reply: unknown) => void,
    onError?: (error: AppError) => void,
  ) => void;
  pending: boolean;
  error: string | null;
}

export function useRequest(): Request {
  // `onDone` runs in a transition, so that `pending` also covers a refresh or navigation that it starts.
  const [isTransitioning, startTransition] = useTransition();
  const { mutate, isPending, error } = useMutation<unknown, AppError, Parameters<Request["send"]>>({
    mutationFn: ([method, path, body]) => callApi(method, path, body),
    onSuccess: (reply, [, , , onDone]) => startTransition(() => onDone(reply)),
    onError: (failure, [, , , , onError]) => onError?.(failure),
  });
  return {
    send: (...request) => mutate(request),
    pending: isPending || isTransitioning,
    error: error?.message ?? null,
  };
}
