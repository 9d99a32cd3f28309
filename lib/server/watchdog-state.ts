/**
 * Shared memory in which a thread publishes the trace that it is processing, so that the supervisor can read it when
 * the thread hangs.
 */
export class WatchdogState {
  private readonly bytes: Buffer;

  constructor(readonly memory: SharedArrayBuffer = new SharedArrayBuffer(20)) {
    this.bytes = Buffer.from(memory);
  }

  async trackTask<T>(traceId: string, work: () => Promise<T>): Promise<T> {
    this.bytes.write(traceId, 4, "hex");
    this.bytes.writeUInt32LE(1 + Math.floor(Math.random() * 2 ** 31));
    try {
      return await work();
    } finally {
      this.bytes.writeUInt32LE(0);
    }
  }

  /** `taskId` is a random id that distinguishes one task from the next. */
  get current(): { taskId: number; traceId: string } | undefined {
    const taskId = this.bytes.readUInt32LE();
    return taskId ? { taskId, traceId: this.bytes.toString("hex", 4) } : undefined;
  }
}
