/**
 * Extra capacity for a sender with no other pending request, so that one overloading service does not block the others.
 */
const HEADROOM_FRACTION = 1 / 3;

export interface Reservation {
  /** Sets the size of this reservation to `bytes`. Returns false if that would exceed the limit. */
  tryResize(bytes: number): boolean;
  release(): void;
}

/** Limits the total bytes of the requests that are being read or are waiting for their commit. */
export function createByteLimiter(maxBytes: number): (sender: string) => Reservation {
  let pendingBytes = 0;
  const requestCounts = new Map<string, number>();
  return (sender) => {
    const senderLimit = requestCounts.has(sender) ? maxBytes : maxBytes * (1 + HEADROOM_FRACTION);
    requestCounts.set(sender, (requestCounts.get(sender) ?? 0) + 1);
    let reservedBytes = 0;
    return {
      tryResize(bytes) {
        if (bytes > reservedBytes && pendingBytes + bytes - reservedBytes > senderLimit) return false;
        pendingBytes += bytes - reservedBytes;
        reservedBytes = bytes;
        return true;
      },
      release() {
        pendingBytes -= reservedBytes;
        const remainingCount = requestCounts.get(sender)! - 1;
        if (remainingCount) requestCounts.set(sender, remainingCount);
        else requestCounts.delete(sender);
      },
    };
  };
}
