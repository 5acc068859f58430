import { CarrelError } from "../core/errors.ts";
import type { ModelRequest, Usage } from "./provider.ts";

/** No tokenizer joins two words or numbers into one token, and few join more than two Chinese characters. */
const AT_LEAST_ONE_TOKEN = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]{1,2}|[\p{L}\p{M}]+|\d{1,3}/gu;
const SLACK_TOKENS = 256;
/** More bytes to a token than prose has. */
const GENEROUS_BYTES_PER_TOKEN = 5;

/** Some servers drop the part of a prompt that does not fit, and answer as if all were well. Only their count shows it. */
export function assertPromptWasRead({ system, messages }: ModelRequest, usage: Usage | null): void {
  if (!usage?.input) return;
  const prompt = [system, ...messages.flatMap(({ kind, text }) => (kind === "carry" ? [] : text))].join("\n");
  const least = 0.9 * (prompt.match(AT_LEAST_ONE_TOKEN)?.length ?? 0) - SLACK_TOKENS;
  // A context is a power of two long, so a count that stops just there is suspect on weaker evidence.
  const stopsAtLimit =
    usage.input > 2000 && Math.abs(usage.input - 2 ** Math.round(Math.log2(usage.input))) <= 4;
  const likely = stopsAtLimit ? Buffer.byteLength(prompt) / GENEROUS_BYTES_PER_TOKEN : 0;
  if (usage.input >= Math.max(least, likely)) return;
  throw new CarrelError(
    "model-failed",
    `The model server cut the prompt: it read only ${usage.input.toLocaleString("en")} tokens of it, so its answer was not used.`,
    "Give the model a larger context (for Ollama, set OLLAMA_CONTEXT_LENGTH and restart it), and make compatible.context-tokens in carrel.yml the same.",
  );
}
