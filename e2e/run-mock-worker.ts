// A worker with a mock model. It prints the id of each answer that it diagnoses, and exits when none is left for it.
import { once } from "node:events";
import { setTimeout } from "node:timers/promises";
import { POSTGRES_URL } from "@/db/engine";
import { openModelLocks } from "@/db/model-locks";
import { openDatabase } from "@/db/open";
import { runInTransaction } from "@/db/transaction";
import { createModelPass } from "@/lib/pipeline/models/pass";
import { storeRecheck } from "@/lib/pipeline/models/queue";

const OUTPUT = { spans: [], sources: [], rules: [], features: Array(16).fill(0), hasUnreadEvidence: false };

const { db } = await openDatabase(POSTGRES_URL, false);
const writer = await openDatabase(POSTGRES_URL, true);
const locks = await openModelLocks(POSTGRES_URL);
const createModel = () => ({ version: "mock", readAnswer: () => setTimeout(20, OUTPUT) });
const { diagnoseNext } = createModelPass(db, locks, createModel, async () => "", {
  async setCurrentJob() {},
  async storeModelVersion() {},
  async storeRecheck(entry, result) {
    console.log(entry.id);
    await runInTransaction(writer.db, () => storeRecheck(writer.db, entry, result), "traces");
  },
});

await locks.registerProcess();
process.send("ready");
await once(process, "message");
while (await diagnoseNext());
process.exit(0);
