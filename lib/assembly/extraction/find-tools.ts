import type { ChatMessage, ToolResult } from "../answer";
import { inferStageFromName } from "../stage-names";
import type { Step } from "../tree/steps";
import { unwrapToolOutput } from "./tool-output";

const stringifyValue = (value: unknown): string => (typeof value === "string" ? value : JSON.stringify(value));

export function listToolResults(tools: Pick<Step, "name" | "input" | "output">[]): ToolResult[] {
  return tools.flatMap(({ name, input, output }) =>
    output === undefined
      ? []
      : { name, input: stringifyValue(input ?? ""), text: stringifyValue(unwrapToolOutput(output)) },
  );
}

/** Whether all of an agent's input was recorded: its `prompt`, and the output of each of `tools` that did not fail. */
export function areToolResultsRecorded(tools: Step[], prompt: ChatMessage[]): boolean {
  return prompt.length > 0 && tools.every(({ output, span }) => output !== undefined || span.failed);
}

const TOOL_DEFINITIONS_KEY = /\.(?:tools|functions|tool\.definitions)\b/;

/** Whether the model had a search tool available. Each convention lists the tool definitions under a different key. */
export function hasSearchTool({ span }: Step): boolean {
  return Object.entries(span.attributes).some(([key, value]) => {
    if (!TOOL_DEFINITIONS_KEY.test(key)) return false;
    const text = stringifyValue(value);
    const names = key.endsWith(".name")
      ? [text]
      : Array.from(text.matchAll(/name\\*": ?\\*"([\w.-]+)/g), (match) => match[1]!);
    return names.some((name) => inferStageFromName(name) === "retrieve");
  });
}
