import { mkdirSync } from "node:fs";
import path from "node:path";
import Database from "better-sqlite3";

/** A result takes about 2 KB. */
const MAX_CACHED_RESULTS = 100_000;

export interface ModelResultCache {
  get(key: string): string | undefined;
  set(key: string, value: string): void;
}

/** Opens a cache of the newest model results. `file` can be shared between processes and is safe to delete. */
export function openModelResultCache(file: string): ModelResultCache {
  mkdirSync(path.dirname(file), { recursive: true });
  const client = new Database(file, { timeout: 200 });
  client.exec(`pragma journal_mode = wal; pragma synchronous = normal;
    create table if not exists results (key text not null unique, value text not null);
    create trigger if not exists oldest after insert on results
      begin delete from results where rowid <= new.rowid - ${MAX_CACHED_RESULTS}; end`);
  const select = client.prepare<[string], string>("select value from results where key = ?").pluck();
  const insert = client.prepare("insert or ignore into results values (?, ?)");
  return { get: (key) => select.get(key), set: (key, value) => void insert.run(key, value) };
}
