import { isDeepStrictEqual } from "node:util";
import { CarrelError, misuse } from "../../../base/core/errors.ts";
import { code, plain } from "../../../base/core/markdown-text.ts";
import { bullets, paragraphs, series } from "../../../base/core/words.ts";
import { isConfigured } from "../../../base/providers/connect.ts";
import { type Cast, castOf, type Part, type SetUp } from "../../../kernel/agents/calling/cast.ts";
import { OFFLINE, splitModel } from "../../../kernel/library/governance/binding.ts";
import { modelKey } from "../../../kernel/library/governance/overrides.ts";
import { type Invocation, type SlashCommand, splitFirst } from "../../../kernel/operations/slash-command.ts";
import { playable, swapChoice, templateChoice } from "../directions.ts";

function castFor({ worker: { library } }: Invocation, setUp: SetUp): Cast {
  return castOf(library.main.rules, setUp, library.machine.env);
}

/** Before the first reply there is nothing to explain. */
function reasonOf(command: SlashCommand, { conversation }: Invocation, reason: string): string {
  if (reason || conversation.replies === 0) return reason || "Chosen at the outset";
  throw misuse(command, "Say why, so that the record shows the reason for the change.");
}

function seatLine({ role, contract, binding, seat, sees }: Part, place: string = ""): string {
  const watches = place !== "" || ["rulings", "edges", "audit"].includes(String(contract.answers));
  const often = watches ? `, after every ${seat.every === 1 ? "reply" : `${seat.every} replies`}` : "";
  return `- **${role}**${place}: ${code(binding)}${often}; sees ${series(sees) || "nothing"}`;
}

function castText(cast: Cast): string {
  const seated = [...cast.parts.values()].map((part) => seatLine(part));
  const gallery = cast.gallery.map((part) => seatLine(part, " (gallery)"));
  return paragraphs(
    [...seated, ...gallery].join("\n"),
    cast.parts.has("verifier") && `The verifier comments below ${cast.template.threshold}%.`,
  );
}

function presentSetUp(invocation: Invocation): string {
  const { conversation, worker } = invocation;
  const { rules } = worker.library.main;
  const cast = castFor(invocation, conversation);
  const changes = conversation.changes.map(
    ({ what, by, time, reason }) =>
      `${time.slice(0, 10)}, ${plain(by.name)}: ${code(what)}. ${plain(reason)}`,
  );
  const templates = rules.templateNames().map((name) => `\`${name}\`: ${plain(rules.template(name).for)}`);
  return paragraphs(
    `This conversation uses **${conversation.template}**, version ${cast.template.version}.`,
    castText(cast),
    bullets(changes),
    "To change it, write `/template NAME REASON`:",
    bullets(templates),
  );
}

const template: SlashCommand = {
  name: "template",
  takes: "[NAME [SETTING=VALUE…] REASON]",
  does: "shows this conversation's set-up, or changes it",
  run(invocation) {
    const { worker, conversation, argument } = invocation;
    if (!argument) return presentSetUp(invocation);
    const { reason: given, ...choice } = templateChoice(worker.library.main.rules, argument);
    const reason = reasonOf(template, invocation, given);
    const cast = castFor(invocation, { ...choice, model: conversation.model });
    const { version } = cast.template;
    return (draft) => {
      const now = draft.state.conversations.get(conversation.id);
      const isRepeat =
        now?.changes.at(-1)?.reason === reason &&
        now.template === choice.template &&
        isDeepStrictEqual(now.overrides, choice.overrides);
      if (!isRepeat)
        draft.add({ type: "template.chosen", conversation: conversation.id, ...choice, version, reason });
      return paragraphs(
        `From here on this conversation uses **${choice.template}**, version ${version}.`,
        castText(cast),
      );
    };
  },
};

const swap: SlashCommand = {
  name: "swap",
  takes: "ROLE MODEL REASON",
  does: "gives a role to another model, such as `/swap verifier opus a hard paper`",
  run(invocation) {
    const { worker, conversation, argument } = invocation;
    const { role, model, reason: given } = swapChoice(argument);
    if (!model) throw misuse(swap, "Name the role and the model.");
    const overrides = { ...conversation.overrides, [modelKey(role)]: model };
    playable(worker.library.main.rules, { template: conversation.template, overrides });
    const reason = reasonOf(swap, invocation, given);
    const from = castFor(invocation, conversation).partOf(role).binding;
    const { binding } = castFor(invocation, { ...conversation, overrides }).partOf(role);
    const provider = splitModel(binding)?.provider;
    const keyless = provider ? !isConfigured(provider, worker.library.machine.env) : model !== OFFLINE;
    return (draft) => {
      draft.add({ type: "role.swapped", conversation: conversation.id, role, from, model, reason });
      return paragraphs(
        `From here on the ${role} is played by ${code(binding)}, in place of ${code(from)}.`,
        keyless && `There is no key for ${code(model)} here, so it cannot play until one is set.`,
      );
    };
  },
};

const ask: SlashCommand = {
  name: "ask",
  takes: "ROLE WORDS",
  does: "addresses one role, as does a comment that opens with `@role`",
  // Alone and with a role's name, it makes the whole turn a message to that role.
  run({ worker: { library }, argument }) {
    const { rules } = library.main;
    if (rules.role(splitFirst(argument)[0]))
      throw misuse(ask, "`/ask` cannot share a comment with another command.");
    const roles = Object.entries(rules.roles()).map(([name, role]) => `- \`${name}\`: ${plain(role.for)}`);
    const listing = paragraphs("Write `/ask ROLE WORDS`, with one of these:", roles.join("\n"));
    if (argument)
      throw new CarrelError("not-found", `There is no role ${code(splitFirst(argument)[0])}.`, listing);
    return listing;
  },
};

export const SET_UP_COMMANDS = [ask, template, swap];
