import { z } from "zod";

export interface AssistantMessage {
  role: "system" | "user" | "assistant";
  content: string;
}

export interface AssistantModel {
  name: string;
  complete(messages: AssistantMessage[]): Promise<{ text: string; tokens?: { input: number; output: number } }>;
}

export interface ChatEndpointOptions {
  baseUrl: string;
  model: string;
  apiKey?: string;
  timeoutMs?: number;
}

const choiceSchema = z.object({ message: z.object({ content: z.string() }) });
const completionSchema = z.object({
  choices: z.tuple([choiceSchema], z.unknown()),
  usage: z.object({ prompt_tokens: z.number(), completion_tokens: z.number() }).nullish(),
});

/** Creates a model for any server with an OpenAI-compatible chat completions API. */
export function createOpenAiModel({ baseUrl, model, apiKey, timeoutMs = 30_000 }: ChatEndpointOptions): AssistantModel {
  return {
    name: model,
    async complete(messages) {
      const response = await fetch(`${baseUrl.replace(/\/$/, "")}/chat/completions`, {
        method: "POST",
        headers: { "content-type": "application/json", ...(apiKey && { authorization: `Bearer ${apiKey}` }) },
        body: JSON.stringify({ model, messages }),
        signal: AbortSignal.timeout(timeoutMs),
      });
      // The error body is omitted: it can contain the API key, and this message is recorded in the trace.
      if (!response.ok) throw new Error(`The model endpoint answered ${response.status} ${response.statusText}`);
      const parsedCompletion = completionSchema.safeParse(await response.json());
      if (!parsedCompletion.success) throw new Error("The model endpoint's reply is not a chat completion with text");
      const { choices, usage } = parsedCompletion.data;
      return {
        text: choices[0].message.content,
        tokens: usage ? { input: usage.prompt_tokens, output: usage.completion_tokens } : undefined,
      };
    },
  };
}
