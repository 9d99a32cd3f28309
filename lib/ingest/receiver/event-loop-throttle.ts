import { setImmediate } from "node:timers/promises";

/** Node accepts one connection in each iteration of the event loop. */
const ITERATIONS_PER_CALL = 16;

/**
 * Returns a function whose calls resolve one at a time, `ITERATIONS_PER_CALL` event loop iterations apart. Otherwise a
 * busy thread leaves new connections in the kernel's backlog, where they time out instead of getting a 503.
 */
export function createEventLoopThrottle(): () => Promise<void> {
  let queueTail = Promise.resolve();
  return () =>
    (queueTail = queueTail.then(async () => {
      for (let iteration = 0; iteration < ITERATIONS_PER_CALL; iteration++) await setImmediate();
    }));
}
