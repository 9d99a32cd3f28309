import { countAnswersByDimension } from "@/db/counts";
import type { Db } from "@/db/db";
import { patchSetting } from "@/db/project-settings";
import { getSetting, incrementRevision, setSetting } from "@/db/settings";
import { pricesSetting } from "@/lib/pipeline/costs/prices-setting";
import { DEMO_PROJECT } from "@/lib/shared/demo-project";

/** A typical price of a small hosted model, for the scripted one of `examples/help-centre`. */
const DEMO_PRICES = [{ model: "scripted-writer", input: 0.4, output: 1.6 }];

export async function getDemoState(db: Db): Promise<"loading" | "ready" | null> {
  const state = (await getSetting(db, "demo"))?.state;
  return state === undefined || state === "deleted" ? null : state;
}

/** Returns the end time of the demo's traffic, or null if the demo must not be loaded. */
export async function beginDemo(db: Db): Promise<number | null> {
  const demo = await getSetting(db, "demo");
  if (demo) return demo.state === "loading" ? demo.now : null;
  if ((await countAnswersByDimension(db, { project: DEMO_PROJECT }, [])).length) return null;
  await patchSetting(db, DEMO_PROJECT, pricesSetting.name, { prices: DEMO_PRICES });
  const now = Date.now();
  await setSetting(db, "demo", { state: "loading", now });
  return now;
}

export async function endDemo(db: Db, state: "ready" | "deleted"): Promise<void> {
  await setSetting(db, "demo", { state, now: Date.now() });
  await incrementRevision(db);
}
