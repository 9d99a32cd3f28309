import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import Database from "better-sqlite3";
import { readMigrationFiles } from "drizzle-orm/migrator";
import { expect, test } from "vitest";
import { createTempDirectory } from "@/e2e/test-server";
import { openReader, openWriter } from "./open";
import { getSetting, setSetting } from "./settings";
import { getSqliteClient } from "./sqlite-client";

const CURRENT_MIGRATIONS = "db/migrations";

/** Returns a directory with the current migrations and one more, made of `statements`. */
function createNextMigrations(...statements: string[]) {
  const directory = createTempDirectory();
  cpSync(CURRENT_MIGRATIONS, directory, { recursive: true });
  const file = path.join(directory, "sqlite/meta/_journal.json");
  const journal = JSON.parse(readFileSync(file, "utf8"));
  journal.entries.push({ ...journal.entries.at(-1), tag: "next" });
  writeFileSync(file, JSON.stringify(journal));
  writeFileSync(path.join(directory, "sqlite/next.sql"), statements.join("--> statement-breakpoint"));
  return directory;
}

async function createCurrentStore() {
  const file = path.join(createTempDirectory(), "ragcause.db");
  const connection = await openWriter(file, CURRENT_MIGRATIONS);
  await setSetting(connection.db, "secret", "kept");
  await connection.close();
  return file;
}

async function readStoreState(file: string) {
  const connection = await openReader(file);
  const upgraded = getSqliteClient(connection.db).pragma("table_info(added)").length > 0;
  const secret = await getSetting(connection.db, "secret");
  await connection.close();
  return { upgraded, secret };
}

test("an upgrade creates a backup first, and the older version then rejects the database", async () => {
  const file = await createCurrentStore();
  await (await openWriter(file, createNextMigrations("create table added (id integer)"))).close();
  const backups = readdirSync(path.dirname(file)).filter((name) => name.includes("before-upgrade"));
  expect(backups).toHaveLength(1);
  expect(await readStoreState(path.join(path.dirname(file), backups[0]))).toEqual({ upgraded: false, secret: "kept" });
  await expect(openWriter(file, CURRENT_MIGRATIONS)).rejects.toThrow("created by a newer or different version");
  expect(await readStoreState(file)).toEqual({ upgraded: true, secret: "kept" });
});

test("an upgrade that fails partway rolls back and reports the error", async () => {
  const file = await createCurrentStore();
  const broken = createNextMigrations("create table added (id integer)", "delete from settings", "drop table missing");
  for (let start = 0; start < 2; start++)
    await expect(openWriter(file, broken)).rejects.toThrow(/migration failed.*no such table: missing.*not modified/);
  expect(readdirSync(path.dirname(file)).filter((name) => name.includes("before-upgrade"))).toHaveLength(1);
  await (await openWriter(file, CURRENT_MIGRATIONS)).close();
  expect(await readStoreState(file)).toEqual({ upgraded: false, secret: "kept" });
});

test("the job queue's migrations keep all pending work", () => {
  const client = new Database(":memory:");
  const migrations = readMigrationFiles({ migrationsFolder: `${CURRENT_MIGRATIONS}/sqlite` }).map(({ sql }) =>
    sql.join(""),
  );
  const index = migrations.findIndex((sql) => sql.includes("CREATE TABLE `jobs`"));
  client.exec(migrations.slice(0, index).join("")).exec(`
    insert into lookup_queue values ('t', 'answer', 4, 7);
    insert into alerts (project, id, environment, kind, text, path, at, due_at, attempts)
      values ('p', 'waiting', '', '', '', '', 1, 9, 2), ('p', 'failed', '', '', '', '', 1, null, 5);
    insert into replays (trace_id, id, answer_id, project, revision, state, checker, plan, run_count, runs, created_at, updated_at)
      values ('t', 'running', '', 'p', 1, 'running', '', '', 1, '', 3, 3), ('t', 'done', '', 'p', 1, 'done', '', '', 1, '', 3, 3);
    insert into judgements (trace_id, answer_id, project, revision, state, at)
      values ('t', 'answer', 'p', 1, 'stale', 1), ('t', 'requested', 'p', 1, 'asked', 5);
    insert into queue values ('t', 1, 6, 3, 7, 2);
    insert into erasure_steps values ('erasure', 0, '{}'), ('erasure', 1, '{}');
    insert into settings values ('repricingScan', '{"before":5}'), ('untidySince', '8')`);
  const required = client
    .pragma("table_info(answers)")
    .filter((column) => column.notnull)
    .map(({ name }) => name);
  const insertAnswer = client.prepare(
    `insert into answers (turn, ${required.join()}) values (?, ${required.map(() => "@value").join()})`,
  );
  insertAnswer.run(8, { value: "queued" });
  insertAnswer.run(null, { value: "diagnosed" });
  client.exec(migrations.slice(index).join(""));
  const selectJobs = (columns, condition) =>
    client.prepare(`select ${columns} from jobs where ${condition} order by kind`).raw().all();
  expect(selectJobs("*", "kind = 'analysis'")).toEqual([["t", "analysis", "", "", 1, 6000, 0, 7000, 3, 2, null]]);
  expect(selectJobs("trace_id, kind, project, id, priority, due_at, failure_count", "kind <> 'analysis'")).toEqual([
    ["", "alert", "p", "waiting", 0, 9000, 2],
    ["", "erasure", "", "erasure", 0, 0, 0],
    ["t", "judgement", "p", "requested", 0, 5000, 0],
    ["t", "lookup", "", "answer", 4, 7, 0],
    ["queued", "model", "", "queued", 8, 0, 0],
    ["t", "replay", "p", "running", 0, 3000, 0],
    ["", "repricingScan", "", "", 0, 0, 0],
    ["t", "staleJudgement", "", "answer", 0, 0, 0],
  ]);
  expect(selectJobs("scope", "scope is not null")).toEqual([["queued/queued"]]);
  expect(client.prepare("select id from alerts where has_failed").pluck().all()).toEqual(["failed"]);
  expect(client.prepare("select value from settings where name = 'lastDeletionAt'").pluck().get()).toBe("8");
});
