import { setGlobalProxyFromEnv } from "node:http";

/** A proxy would resolve these to its own machine. */
const LOCAL_HOSTS = ["localhost", "127.0.0.1", "::1", "0.0.0.0"];

/**
 * Makes this thread's `fetch` follow `HTTP_PROXY`, `HTTPS_PROXY` and `NO_PROXY`, except for loopback and `directHosts`.
 * It writes the result to the lower-case variables, which take precedence, so later threads and child processes inherit
 * it, and so does the OpenTelemetry exporter, which reads them itself.
 */
export function enableProxy(...directHosts: string[]): void {
  const { env } = process;
  for (const name of ["http_proxy", "https_proxy"]) {
    const value = (env[name] || env[name.toUpperCase()])?.trim();
    if (!value) continue;
    // curl's forms: no scheme means http, and socks5h leaves DNS to the proxy, as Node's socks5 does.
    const url = (value.includes("://") ? value : `http://${value}`).replace(/^socks5h:/, "socks5:");
    if (!/^(?:https?|socks5?):$/.test(URL.parse(url)?.protocol ?? ""))
      throw new Error(`${name.toUpperCase()} must be a URL such as http://proxy.example.com:3128.`);
    env[name] = url;
  }
  if (!env.http_proxy && !env.https_proxy) return;
  const listedHosts = (env.no_proxy || env.NO_PROXY)?.match(/[^,\s]+/g) ?? [];
  env.no_proxy = [...new Set([...listedHosts, ...LOCAL_HOSTS, ...directHosts])].join();
  setGlobalProxyFromEnv();
}
