import { MessageChannel } from "node:worker_threads";
import { expect, onTestFinished, test } from "vitest";
import { connectRpc, markTransferable } from "./rpc";

test("a transferred buffer is readable until the reply, and is then freed", async () => {
  const { port1, port2 } = new MessageChannel();
  onTestFinished(() => port1.close());
  let receivedView;
  connectRpc(port2, {
    async readText({ view }) {
      receivedView = view;
      await new Promise(setImmediate);
      return new TextDecoder().decode(view);
    },
  });
  const body = Buffer.alloc(100_000, "refund");
  expect(await connectRpc(port1).readText(markTransferable({ view: body.subarray(0, 6) }, body))).toBe("refund");
  expect([body.buffer.detached, receivedView.buffer.detached]).toEqual([true, true]);
});
