import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, existsSync, writeFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import path from "node:path";
import { onTestFinished, vi } from "vitest";
import { createTempDirectory } from "./test-server";

// Debian's programs, which `.ci/run` installs. Each listens on loopback and stops when the test ends.
const [NGINX, PGBOUNCER] = ["/usr/sbin/nginx", "/usr/sbin/pgbouncer"];
export const [hasNginx, hasPgBouncer] = [existsSync(NGINX), existsSync(PGBOUNCER)];

async function findFreePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

async function startProgram(program: string, args: string[], port: number) {
  const child = spawn(program, args, { stdio: ["ignore", "ignore", "inherit"] });
  const exited = once(child, "exit");
  onTestFinished(async () => {
    child.kill("SIGQUIT");
    await exited;
  });
  await vi.waitFor(() => once(connect(port, "127.0.0.1").end(), "connect"), 20_000);
}

/** `directives` is the body of the only `location`. Returns the URL of nginx. */
export async function startNginx(directives: string) {
  const [directory, port] = [createTempDirectory(), await findFreePort()];
  const tempPaths = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((name) => `${name}_temp_path ${name};`);
  writeFileSync(
    path.join(directory, "nginx.conf"),
    `daemon off; master_process off; pid nginx.pid; events {}
    http { access_log off; ${tempPaths.join(" ")} server { listen 127.0.0.1:${port}; location / { ${directives} } } }`,
  );
  await startProgram(NGINX, ["-p", directory, "-c", "nginx.conf", "-e", "stderr"], port);
  return `http://127.0.0.1:${port}`;
}

/** PgBouncer in its default session mode, with the extra lines of `settings`. Returns `databaseUrl` with its port. */
export async function startPgBouncer(databaseUrl: string, settings = "") {
  const [directory, port, url] = [createTempDirectory(), await findFreePort(), new URL(databaseUrl)];
  const [configFile, usersFile] = [path.join(directory, "pgbouncer.ini"), path.join(directory, "users.txt")];
  chmodSync(directory, 0o755);
  writeFileSync(usersFile, `"${url.username}" "${url.password}"\n`);
  writeFileSync(
    configFile,
    `[databases]\n* = host=${url.hostname} port=${url.port || 5432}\n[pgbouncer]\nlisten_addr = 127.0.0.1\n` +
      `listen_port = ${port}\nunix_socket_dir =\nauth_type = trust\nauth_file = ${usersFile}\n${settings}\n`,
  );
  // It refuses to run as root.
  await startProgram(PGBOUNCER, ["-q", ...(process.getuid() === 0 ? ["-u", "nobody"] : []), configFile], port);
  return Object.assign(url, { port }).href;
}
