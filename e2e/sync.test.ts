import { execFileSync } from "node:child_process";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { runCli } from "./cli";
import { createProjectApiClient } from "./fix-fixtures";
import { createTempDirectory } from "./test-server";
import { startSharedServer } from "./shared-server";

const server = await startSharedServer();

/** A new directory named `docs`, in a Git repository if `remoteUrl` is given. */
function createDocs(files: Record<string, string>, remoteUrl?: string) {
  const root = createTempDirectory();
  const directory = path.join(root, "docs");
  mkdirSync(directory);
  for (const [name, text] of Object.entries(files)) writeFileSync(path.join(directory, name), text);
  if (remoteUrl)
    for (const args of [
      ["init", "-q"],
      ["remote", "add", "origin", remoteUrl],
    ])
      execFileSync("git", ["-C", root, ...args]);
  return directory;
}

function createProjectClient(project: string) {
  const api = createProjectApiClient(server, project);
  const listUploads = async () => (await api.get("/documents?uploaded=true")).items;
  return {
    ...api,
    listUploads,
    listSources: async () => (await listUploads()).map(({ source }) => source),
    runSync: (directory: string, ...args: string[]) =>
      runCli("sync", directory, "--url", server.url, "--project", project, ...args),
  };
}

test("a sync leaves the uploads of another directory with the same name alone", async () => {
  const { runSync, listUploads, listSources } = createProjectClient("two");
  const first = createDocs({ "index.md": "Billing.", "refunds.md": "Refunds." });
  const second = createDocs({ "index.md": "Shipping." });
  await runSync(first);
  const uploadsBefore = await listUploads();
  expect(await runSync(second)).toMatchObject({ code: 2, stderr: expect.stringContaining("delete 2 documents") });
  expect(await listUploads()).toEqual(uploadsBefore);

  expect((await runSync(second, "--name", "shipping")).code).toBe(0);
  rmSync(path.join(first, "refunds.md"));
  expect((await runSync(first)).stdout).toContain("1 unchanged, 1 removed");
  expect(await listSources()).toEqual(["docs/index.md", "shipping/index.md"]);
  expect((await runSync(second, "--force")).stdout).toContain("Uploaded 1 document");
  expect((await runSync(first)).code).toBe(2);
});

test("every checkout of a repository is one origin, and another repository is not", async () => {
  const { runSync, listSources } = createProjectClient("checkouts");
  await runSync(createDocs({ "old.md": "Old." }, "git@git.example.com:acme/shop.git"));
  expect((await runSync(createDocs({ "new.md": "New." }, "https://git.example.com/acme/shop"))).code).toBe(0);
  expect((await runSync(createDocs({ "blog.md": "Blog." }, "https://git.example.com/acme/blog"))).code).toBe(2);
  expect(await listSources()).toEqual(["docs/new.md"]);
});

test("uploads with no recorded origin are assigned to the directory that contains most of them", async () => {
  const { runSync, call, listUploads } = createProjectClient("upgraded");
  const modifiedAt = "2026-01-01T00:00:00.000Z";
  await call("POST", "/documents", {
    documents: ["a", "b", "c"].map((text) => ({ source: `docs/${text}.md`, text, modifiedAt })),
  });
  expect((await runSync(createDocs({ "a.md": "a", "b.md": "other" }))).code).toBe(2);
  expect((await runSync(createDocs({ "a.md": "a", "b.md": "b" }))).stdout).toContain("2 unchanged, 1 removed");
  expect(await listUploads()).toMatchObject(Array(2).fill({ since: modifiedAt, origin: expect.any(String) }));
});

test("two texts under one source in a request are rejected whole, or both kept", async () => {
  const { call, listSources } = createProjectClient("named");
  const documents = ["One.", "Two.", "One."].map((text) => ({ source: "index.md", text }));
  expect((await call("POST", "/documents", { documents, ifExists: "reject" })).status).toBe(409);
  expect(await listSources()).toEqual([]);
  await call("POST", "/documents", { documents, ifExists: "rename" });
  expect(await listSources()).toEqual(["index (2).md", "index.md"]);
});
