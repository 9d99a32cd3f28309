import { LRUCache } from "lru-cache";
import type { Db } from "@/db/db";
import { readSetting, readSettings } from "@/db/project-settings";
import { getSetting } from "@/db/settings";
import { createMask, MASKING_SETTING, type Mask, type MaskingSettings } from "@/lib/ingest/masking/masking";

const maskCache = new LRUCache<string, Mask>({ max: 200 });

function getMask(masking: MaskingSettings, secret: string): Mask {
  const key = JSON.stringify([masking, secret]);
  const mask = maskCache.get(key) ?? createMask(masking, secret);
  maskCache.set(key, mask);
  return mask;
}

function mergeMaskingSettings(settings: MaskingSettings[]): MaskingSettings {
  const isEnabledInAny = (kind: "emails" | "phones" | "cards"): boolean => settings.some((setting) => setting[kind]);
  return {
    emails: isEnabledInAny("emails"),
    phones: isEnabledInAny("phones"),
    cards: isEnabledInAny("cards"),
    patterns: [...new Set(settings.flatMap((setting) => setting.patterns))],
  };
}

/**
 * Returns a function that gives the current mask of `project`. If `project` is undefined, the mask combines the
 * settings of all projects.
 */
export async function loadMasks(db: Db): Promise<(project: string | undefined) => Mask> {
  const settings = await readSettings(db, MASKING_SETTING);
  const secret = (settings.size && (await getSetting(db, "secret"))) || "";
  return (project) =>
    getMask(
      mergeMaskingSettings(project === undefined ? [...settings.values()] : [settings.get(project) ?? []].flat()),
      secret,
    );
}

/** The mask that `project` would have with every option on. Its output is the same whichever of them were on before. */
export async function loadStrictMask(db: Db, project: string): Promise<Mask> {
  const { patterns } = await readSetting(db, project, MASKING_SETTING);
  return getMask({ emails: true, phones: true, cards: true, patterns }, (await getSetting(db, "secret")) ?? "");
}
