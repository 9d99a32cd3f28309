import { toJsonText, type JsonText } from "@/lib/shared/json-text";
import { countFailureMix } from "./count-mix";
import type { MixPage, ReleasePage } from "./responses";

type MixArguments = Parameters<typeof countFailureMix>;

export async function serializeMix(...args: MixArguments): Promise<JsonText<MixPage>> {
  return toJsonText(await countFailureMix(...args));
}

/** Like `serializeMix`, and each item also has its `name` as `release`. */
export async function serializeReleases(...args: MixArguments): Promise<JsonText<ReleasePage>> {
  const page = await countFailureMix(...args);
  return toJsonText({ ...page, items: page.items.map((mix) => ({ release: mix.name, ...mix })) });
}
