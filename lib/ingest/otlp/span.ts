/** An attribute's value. Integers beyond 2^53 are decimal strings, and bytes are base64. */
export type AttributeValue = string | number | boolean | null | AttributeValue[] | { [key: string]: AttributeValue };
export type Attributes = Record<string, AttributeValue>;

/** A decoded span. Ids are lower-case hex and times are nanoseconds since the epoch. */
export interface Span {
  traceId: string;
  spanId: string;
  parentId: string | null;
  name: string;
  start: bigint;
  end: bigint;
  failed: boolean;
  statusMessage: string;
  attributes: Attributes;
  /** How many attributes the sender's SDK discarded at its limit. */
  droppedAttributes: number;
  events: { name: string; time: bigint; attributes: Attributes }[];
  links: { traceId: string; spanId: string }[];
  resource: Attributes;
  /** The project's custom attribute names for each label, if configured. */
  labelKeys?: Record<string, string[]>;
}

/** A decoded log record: a message of a model call, or a score. */
export interface LogRecord {
  traceId: string | null;
  spanId: string | null;
  /** The event's name. */
  name: string;
  time: bigint;
  /** With the record's body under `body`. */
  attributes: Attributes;
}

export type ResourceLogRecord = LogRecord & Pick<Span, "resource">;
