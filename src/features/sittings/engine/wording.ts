import { CONNECT_A_MODEL } from "../../../base/providers/services.ts";

export const NEEDS_A_MODEL = `A sitting needs a model, and its seats are offline. ${CONNECT_A_MODEL}. Then begin a new conversation.`;

/** "Sitting 3: council (decision)". */
export function titleOf({ number, form, mode }: { number: number; form: string; mode: string }): string {
  return `Sitting ${number}: ${form}${mode && mode !== form ? ` (${mode})` : ""}`;
}
