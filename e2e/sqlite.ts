import path from "node:path";
import { connectSqlite } from "../db/sqlite";
import { getSqliteClient } from "../db/sqlite-client";

export const openSqliteClient = (dataDirectory: string, isWritable = false) =>
  getSqliteClient(connectSqlite(path.join(dataDirectory, "ragcause.db"), isWritable));
