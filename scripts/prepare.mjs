// npm runs this after an install in a clone, before it packs, and when it installs from a git URL.
import { createInstallStamp } from "./steps.mjs";

// So that `npm start` does not install again.
if (["ci", "install"].includes(process.env.npm_command)) createInstallStamp().write();
await import("./build.mjs");
