import { afterAll } from "vitest";
import { spawnServer } from "./server";

/** One server for all the tests of a file. */
export async function startSharedServer(options?: Parameters<typeof spawnServer>[0]) {
  const server = await spawnServer(options);
  afterAll(() => server.stop());
  return server;
}
