import { isMarkedAsUntransferable, MessagePort, type Worker } from "node:worker_threads";
import { createBirpc } from "birpc";
import { AppError, type ErrorCode } from "@/lib/shared/errors";

interface RpcMessage {
  /** The id of a call, which its reply repeats. */
  i?: string;
  a?: unknown[];
  /** The buffers that a call transfers. */
  buffers?: ArrayBuffer[];
  e?: unknown;
  code?: ErrorCode;
}

const transferables = new WeakMap<object, ArrayBuffer>();

/**
 * Makes an RPC call with `argument` transfer `buffer`, of which `argument` holds views, instead of copying it. The
 * receiving thread frees the buffer when it replies, without waiting for a garbage collection.
 */
export function markTransferable<T extends object>(argument: T, { buffer }: Buffer): T {
  // Small buffers share a pool.
  if (!isMarkedAsUntransferable(buffer)) transferables.set(argument, buffer as ArrayBuffer);
  return argument;
}

/**
 * Exposes `functions` to the thread at the other end of `port`, and returns a proxy of that thread's functions. Calls
 * fail after it exits.
 */
export function connectRpc<Remote extends object>(port: MessagePort | Worker, functions: object = {}): Remote {
  let isClosed = false;
  const receivedBuffers = new Map<RpcMessage["i"], ArrayBuffer[]>();
  const createRestartError = (): AppError => new AppError("unavailable", "A worker thread is restarting");
  const rpc = createBirpc<Remote>(functions as Record<string, unknown>, {
    post(message: RpcMessage) {
      if (isClosed && message.a) throw createRestartError();
      const { i: callId, a: args } = message;
      const buffers = args?.flatMap((arg) => transferables.get(arg as object) ?? []) ?? [];
      const ports = args?.filter((arg) => arg instanceof MessagePort) ?? [];
      port.postMessage({ ...message, buffers }, [...buffers, ...ports]);
      if (args) return;
      for (const buffer of receivedBuffers.get(callId) ?? []) buffer.transfer(0);
      receivedBuffers.delete(callId);
    },
    on: (listener) =>
      port.on("message", (message: RpcMessage) => {
        if (message.buffers?.length) receivedBuffers.set(message.i, message.buffers);
        listener(message);
      }),
    // Structured cloning drops an error's class.
    serialize: (message: RpcMessage) =>
      message.e instanceof AppError ? { ...message, code: message.e.code } : message,
    deserialize: (message: RpcMessage) =>
      message.code ? { ...message, e: new AppError(message.code, (message.e as Error).message) } : message,
    timeout: -1,
  });
  port.once(port instanceof MessagePort ? "close" : "exit", () => {
    isClosed = true;
    void rpc.$rejectPendingCalls(({ reject }) => reject(createRestartError()));
  });
  return rpc as Remote;
}

/** Creates a proxy that forwards each property access to the current result of `getTarget`. */
export function createForwardingProxy<Remote extends object>(getTarget: () => object): Remote {
  const getProperty = (_: object, name: string): unknown =>
    name === "then" ? undefined : (getTarget() as Record<string, unknown>)[name];
  return new Proxy({}, { get: getProperty }) as Remote;
}
