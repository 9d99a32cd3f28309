import { expect, test } from "vitest";
import { changeLabelCounts } from "@/db/label-counts";
import { openWriter } from "@/db/open";
import { UNSET_LABEL } from "@/lib/shared/text/labels";
import { listOnsetRates, loadReleaseTotals } from "./release-totals";

test("the rates for an onset are those of a group's releases, and of the named release before each", async () => {
  const { db } = await openWriter(":memory:", "db/migrations");
  const labels = { project: "shop", environment: "live", route: "", promptVersion: "", model: "" };
  const releases = ["f", "e", UNSET_LABEL, "d", "c", "b", "a"];
  await changeLabelCounts(
    db,
    releases.map((release, index) => ({ ...labels, release, answers: 10 + index, firstAt: index })),
  );
  const rows = ["a", "d", UNSET_LABEL].map((release) => ({ release, answers: 2 }));
  expect(listOnsetRates(rows, await loadReleaseTotals(db, "shop", "live"))).toEqual([
    { release: "e", answers: 0, of: 11 },
    { release: "d", answers: 2, of: 13 },
    { release: "b", answers: 0, of: 15 },
    { release: "a", answers: 2, of: 16 },
  ]);
});
