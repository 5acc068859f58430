import type { LibraryView } from "../../library/view.ts";
import type { Part } from "./cast.ts";
import type { Request } from "./request.ts";

const ANY_ROLE = "prompts/any-role.md";
const IN_CONVERSATION =
  "This is a conversation, not a sitting. Keep your character and your judgement, and answer the researcher directly, in prose.";
/** In a variant, this line stands for the role's usual prompt. */
const USUAL = /^\{\{usual\}\}$/m;

/** A role's own prompt, or its seat's variant. A role that has none is briefed from its contract. */
export function promptFor(
  { main: { rules } }: LibraryView,
  part: Part,
  name: string = part.role,
): Request["prompt"] {
  const own = `prompts/${name}.md`;
  const individual = rules.individual(part.role);
  const charter = individual ? `\n${individual.charter}\n\n${IN_CONVERSATION}\n` : "";
  const hasOwn = name !== part.role || rules.has(own);
  const usualPath = hasOwn ? own : ANY_ROLE;
  const contract = hasOwn ? "" : `\n## Your role: ${name}\n\n${part.contract.for}\n`;
  const usual = `${rules.prompt(usualPath)}${contract}${charter}`;
  const path = part.seat.prompt && name === part.role ? `prompts/${name}.${part.seat.prompt}.md` : usualPath;
  const text = path === usualPath ? usual : rules.prompt(path).replace(USUAL, () => usual.trimEnd());
  const most = part.contract["most-words"];
  const limit = most ? `\nUse at most ${most} words. A longer answer is thrown away.\n` : "";
  return { path, text: text + limit };
}

export function isWithinLength({ contract }: Part, text: string): boolean {
  const most = contract["most-words"];
  if (most === undefined) return true;
  const words = [...new Intl.Segmenter("en", { granularity: "word" }).segment(text)];
  return words.filter(({ isWordLike }) => isWordLike).length <= most;
}
