import { expect, test, vi } from "vitest";
import { insertAuditEntry, selectAuditEntries } from "./audit";
import { openWriter } from "./open";

test("audit log pagination skips no entry when many are written in one millisecond", async () => {
  const { db } = await openWriter(":memory:", "db/migrations");
  vi.spyOn(Date, "now").mockReturnValue(1000);
  for (let i = 0; i < 120; i++) await insertAuditEntry(db, null, "shop", `Step ${i}`);
  const firstPage = await selectAuditEntries(db, undefined);
  expect([firstPage.length, (await selectAuditEntries(db, undefined, firstPage.at(-1).at)).length]).toEqual([100, 20]);
});
