// The rows of scenarios/, which are model-written and model-labelled, about invented organisations. A file starts with
// a system prompt. "@id Title | key=value" starts a chunk, and "= cause kind: chunk ids" a row, whose lines are the
// earlier turns (U, B), a tool's result (T), the question (Q) and the answer (A).
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { ChatMessage } from "@/lib/assembly/answer";
import type { Cause } from "@/lib/diagnosis/diagnosis";

export interface Scenario {
  id: string;
  cause: Cause;
  kind: string;
  system: string;
  history: ChatMessage[];
  question: string;
  answer: string;
  chunks: { id: string; text: string; metadata: Record<string, string> }[];
}

const SCENARIO_DIRECTORY = join(import.meta.dirname, "scenarios");

export const SCENARIOS: Scenario[] = readdirSync(SCENARIO_DIRECTORY).flatMap((file) => {
  const [[prompt = ""] = [], ...blocks] = readFileSync(join(SCENARIO_DIRECTORY, file), "utf8")
    .trim()
    .split("\n\n")
    .map((block) => block.split("\n").map((line) => line.replaceAll("\\n", "\n")));
  const chunks = new Map<string, Scenario["chunks"][number]>();
  return blocks.flatMap(([header = "", ...lines], blockIndex): Scenario[] => {
    const [, id, title] = /^@(\S+) ([^|]+?)(?: \||$)/.exec(header) ?? [];
    if (id) {
      const labels = Array.from(
        header.matchAll(/\| (\w+)=([^|]+)/g),
        ([, key, value]) => [key!, value!.trim()] as const,
      );
      chunks.set(id, { id, text: lines[0]!, metadata: { title: title!, ...Object.fromEntries(labels) } });
      return [];
    }
    const [, cause, kind, ...ids] = header.split(/:? |:$/).filter(Boolean);
    const getRoleLines = (role: string): string[] =>
      lines.filter((line) => line[0] === role).map((line) => line.slice(3));
    const row: Scenario = {
      id: `${file.replace(".txt", "")}-${blockIndex + 1 - chunks.size}`,
      cause: cause as Cause,
      kind: kind!,
      system: prompt.replace("system: ", ""),
      history: getRoleLines("U").flatMap((text, turnIndex) => [
        { role: "user", text },
        { role: "assistant", text: getRoleLines("B")[turnIndex]! },
      ]),
      question: getRoleLines("Q")[0]!,
      answer: getRoleLines("A")[0]!,
      // The row format has no field for a tool result, so it is added to the chunks.
      chunks: [
        ...getRoleLines("T").map((text) => ({ id: "tool", text, metadata: {} })),
        ...ids.map((chunkId) => chunks.get(chunkId)!),
      ],
    };
    return [row];
  });
});
