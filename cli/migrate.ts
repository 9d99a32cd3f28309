import { readConfig } from "@/lib/server/config";
import { moveStore } from "@/lib/server/move-store";

export async function runMigrateCommand(options: Record<string, unknown>): Promise<void> {
  const tables: Record<string, number> = {};
  await moveStore(readConfig(options), (table, rowCount) => {
    tables[table] = rowCount;
    if (rowCount && !options.json) console.log(`${table.padEnd(20)} ${rowCount} rows`);
  });
  if (options.json) return console.log(JSON.stringify({ tables }));
  console.log("Migration complete and verified. Start the server with the same --database.");
}
