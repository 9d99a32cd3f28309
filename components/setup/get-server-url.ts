import { headers } from "next/headers";
import { authorizeAction } from "@/lib/features/auth/authorize";

/** Returns this server's base URL, for commands and snippets that are shown to the user. */
export async function getServerUrl(): Promise<string> {
  const { caller, config } = await authorizeAction("read");
  // A TLS proxy may omit `x-forwarded-proto`, and an API key must not be sent over plain HTTP.
  if (config.url && caller.kind !== "local") return config.url;
  const requestHeaders = await headers();
  return `${requestHeaders.get("x-forwarded-proto") === "https" ? "https" : "http"}://${requestHeaders.get("host")}`;
}
