import { workerData } from "node:worker_threads";
import { runDemo } from "@/examples/help-centre/demo";

await runDemo(workerData as Parameters<typeof runDemo>[0]);
