import { expect, it } from "vitest";
import { normalizeRemoteUrl } from "./sync-origin";

it.each([
  "https://git.example.com/acme/shop",
  "https://ci:secret@git.example.com/Acme/shop.git",
  "git@git.example.com:acme/shop.git",
  "ssh://git@git.example.com:2222/acme/shop.git/",
])("reduces the remote %s to its host and path", (remoteUrl) => {
  expect(normalizeRemoteUrl(remoteUrl)).toBe("git.example.com/acme/shop");
});
