import { buildIfStale, installDependencies } from "./steps.mjs";

installDependencies();
buildIfStale();
// In this process, so that signals reach the server.
process.argv.splice(2, 0, "serve", "--demo");
await import("../dist/cli.js");
