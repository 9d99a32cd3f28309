await import("./build-threads.mjs");
// In this process, so that signals reach the server.
process.argv.splice(2, 0, "serve", "--dev");
await import("../dist/cli.js");
