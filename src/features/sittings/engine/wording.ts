export const NEEDS_A_MODEL =
  "A sitting needs a model, and its seats are offline. Set ANTHROPIC_API_KEY or OPENAI_API_KEY, or begin a conversation with `--model PROVIDER:NAME`.";

/** "Sitting 3: council (decision)". */
export function titleOf({ number, form, mode }: { number: number; form: string; mode: string }): string {
  return `Sitting ${number}: ${form}${mode && mode !== form ? ` (${mode})` : ""}`;
}
