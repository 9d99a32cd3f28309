import { readConfig } from "@/lib/server/config";
import { createBackup } from "@/lib/server/offline";

export async function runBackupCommand({
  out,
  json,
  ...options
}: {
  out: string;
  data?: string;
  json?: boolean;
}): Promise<void> {
  const bytes = await createBackup(readConfig(options), out);
  if (json) return console.log(JSON.stringify({ out, bytes }));
  console.log(`Backup complete (${(bytes / 1e6).toFixed(1)} MB). To open it: ragcause serve --data ${out}`);
}
