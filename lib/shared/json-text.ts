/** The JSON text of a `Value`. Sending it to another thread or to a client component costs far less than objects. */
export type JsonText<Value> = string & { readonly parsed?: Value };

export function toJsonText<Value>(value: Value): JsonText<Value> {
  return JSON.stringify(value);
}

export function parseJsonText<Value>(text: JsonText<Value>): Value {
  return JSON.parse(text) as Value;
}
