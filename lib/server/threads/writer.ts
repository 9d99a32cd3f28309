import { startWriter } from "../start-writer";
import { serveThread } from "./thread";

serveThread(({ config }) => startWriter(config.database));
