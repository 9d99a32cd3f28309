import { expect, it } from "vitest";
import { buildModelSource } from "./model-input";

it("puts lists and nested metadata in a source's header, with numbers last", () => {
  const metadata = { page: 3, title: "Limits", plan: ["Free", "Pro"], file: { updated: "2026-02-01", region: "EU" } };
  expect(buildModelSource({ id: "", text: "", score: null, metadata }, 1, "").header).toBe(
    "[1] | Limits | 2026-02-01 | region: EU | plan: Free, Pro | page: 3",
  );
});
