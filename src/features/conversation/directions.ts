import { CarrelError } from "../../base/core/errors.ts";
import { code } from "../../base/core/markdown-text.ts";
import type { Span } from "../../base/core/span.ts";
import { series } from "../../base/core/words.ts";
import { modelKey, type Overrides, overridden } from "../../kernel/library/governance/overrides.ts";
import type { Rules } from "../../kernel/library/governance/rules.ts";
import type { LibraryView } from "../../kernel/library/view.ts";
import { type CommandLine, commandsIn, FORM_HEADING } from "../../kernel/operations/command-lines.ts";
import { commandsOf } from "../../kernel/operations/derived.ts";
import type { Scope, TurnKind } from "../../kernel/record/events/conversation.ts";
import { scopeNamed } from "../scope/named.ts";
import { type Members, mentionIn } from "./members.ts";

const MENTION = /^(\s*)@([a-z0-9][\w-]*)[,:]?/i;
const SETTING = /^([\w.-]+)=(\S+)\s*/;

export interface Choice {
  template: string;
  overrides: Overrides;
}

/** What a person's words are, and the parts of them that direct Carrel and are no part of the message. */
export interface Directions {
  kind: TurnKind;
  to?: string;
  directions?: Span[];
  only?: Scope | null;
}

/** Reads `NAME KEY=VALUE… reason`, and makes sure that such a set-up can be played. */
export function templateChoice(rules: Rules, argument: string): Choice & { reason: string } {
  const [template = ""] = argument.split(/\s/, 1);
  const overrides: Overrides = {};
  let rest = argument.slice(template.length).trim();
  for (let setting = SETTING.exec(rest); setting; setting = SETTING.exec(rest)) {
    overrides[setting[1]?.toLowerCase() ?? ""] = setting[2] ?? "";
    rest = rest.slice(setting[0].length);
  }
  return { ...playable(rules, { template: template.toLowerCase(), overrides }), reason: rest };
}

/** Reads `ROLE MODEL reason`. */
export function swapChoice(argument: string): { role: string; model: string; reason: string } {
  const [, role = "", model = "", reason = ""] = /^@?(\S*)\s*(\S*)\s*([\s\S]*)$/.exec(argument) ?? [];
  return { role: role.toLowerCase(), model: model.includes(":") ? model : model.toLowerCase(), reason };
}

export function playable(rules: Rules, choice: Choice): Choice {
  if (!rules.has(`templates/${choice.template}.yml`)) {
    const remedy = `Choose ${series(rules.templateNames(), "or")}.`;
    throw new CarrelError("not-found", `There is no template ${code(choice.template)}.`, remedy);
  }
  overridden(rules, choice.template, choice.overrides);
  return choice;
}

/**
 * A conversation's first words may hold `/template` and `/swap` lines beside the question. They go into the entry
 * that opens it. Lines that cannot be followed are left as commands, so that she is told why.
 */
export function readOpening(
  view: LibraryView,
  text: string,
  given: Choice,
  members: Members,
): Directions & Choice {
  const { rules } = view.main;
  const lines = commandsIn(text, commandsOf(view)).filter(
    ({ name }) => name === "template" || name === "swap",
  );
  const bytes = Buffer.from(text);
  let choice = given;
  try {
    for (const { name, argument } of lines) {
      const [line = ""] = argument.split(/\r?\n/, 1);
      const { role, model } = swapChoice(line);
      const { template, overrides } =
        name === "template"
          ? templateChoice(rules, line)
          : { ...choice, overrides: { [modelKey(role)]: model } };
      choice = playable(rules, { template, overrides: { ...choice.overrides, ...overrides } });
    }
  } catch (error) {
    if (!(error instanceof CarrelError)) throw error;
    return { ...given, kind: "command" };
  }
  const heading = FORM_HEADING.exec(text)?.[0].length;
  const directions = [
    ...(heading ? [{ start: 0, end: heading }] : []),
    ...lines.map((line) => lineOf(bytes, line)),
  ];
  const blanked = Buffer.from(bytes);
  for (const { start, end } of directions) blanked.fill("\n", start, end);
  const heard = readDirections(view, blanked.toString(), members);
  if (lines.length > 0 && (heard.kind !== "message" || !blanked.toString().trim()))
    return { ...choice, kind: "command" };
  directions.push(...(heard.directions ?? []));
  return { ...choice, ...heard, ...(directions.length > 0 && { directions }) };
}

/** Any message may have an `/only` line beside its question. One that cannot be followed is left as a command. */
export function readDirections(view: LibraryView, text: string, members: Members): Directions {
  const [line, second] = commandsIn(text, commandsOf(view)).filter(({ name }) => name === "only");
  if (!line || second) return readAddress(view, text, members);
  const bytes = Buffer.from(text);
  const span = lineOf(bytes, line);
  const written = bytes.toString("utf8", line.span.start, span.end).trim();
  const rest = bytes.fill("\n", span.start, span.end).toString();
  const heard = readAddress(view, rest, members);
  if (heard.kind !== "message" || !rest.trim() || /(^|[,;])$/.test(written)) return { kind: "command" };
  try {
    return { ...heard, only: scopeNamed(view, written), directions: [span, ...(heard.directions ?? [])] };
  } catch (error) {
    if (!(error instanceof CarrelError)) throw error;
    return { kind: "command" };
  }
}

/** `@role` and `/ask role` address a role. Words that open by mentioning a member are an aside. */
function readAddress(view: LibraryView, text: string, members: Members): Directions {
  const { rules } = view.main;
  const commands = commandsIn(text, commandsOf(view));
  const [first] = commands;
  if (commands.length === 1 && first?.name === "ask") {
    const [written = "", role = ""] = /^@?([\w-]+)[,:]?/.exec(first.argument) ?? [];
    const direction = { start: first.start, end: first.span.start + written.length };
    if (rules.role(role.toLowerCase()))
      return { kind: "message", to: role.toLowerCase(), directions: [direction] };
  }
  if (first) return { kind: commands.every(({ name }) => name === "aside") ? "aside" : "command" };

  const [mention = "", lead = "", name = ""] = MENTION.exec(text) ?? [];
  const to = name.toLowerCase();
  if (!rules.role(to))
    return { kind: /^\s*@/.test(text) && members.has(mentionIn(text)) ? "aside" : "message" };
  const direction = { start: Buffer.byteLength(lead), end: Buffer.byteLength(mention) };
  return { kind: "message", to, directions: [direction] };
}

function lineOf(bytes: Buffer, { start }: CommandLine): Span {
  const end = bytes.indexOf("\n", start);
  return { start, end: end < 0 ? bytes.length : end + 1 };
}

/** A choice as the entry that opens a conversation has it. */
export function opening(rules: Rules, { template, overrides }: Choice): Choice | Pick<Choice, "template"> {
  const version = rules.templateNames().includes(template) ? rules.template(template).version : undefined;
  return { template, ...(version && { version }), ...(Object.keys(overrides).length > 0 && { overrides }) };
}
