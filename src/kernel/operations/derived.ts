import { CarrelError, misuse } from "../../base/core/errors.ts";
import { paragraphs } from "../../base/core/words.ts";
import { type Part, takesPictures } from "../agents/calling/cast.ts";
import type { Tool } from "../agents/calling/tool.ts";
import type { FeatureList } from "../feature-list.ts";
import type { Library } from "../library/library.ts";
import { emptyScope, keptToFor, keptToLine } from "../library/scope.ts";
import type { LibraryView } from "../library/view.ts";
import type { Worker } from "../reconciler/worker.ts";
import type { Turn } from "../record/rows.ts";
import { type Forms, type Operation, operationsOn } from "./operation.ts";
import { callFrom, performWith } from "./perform.ts";
import type { CommandTable, SlashCommand } from "./slash-command.ts";

/** Every slash command, in the order in which `/help` lists them. */
export function commandsOf({ state }: LibraryView): CommandTable {
  return state.features.derive(slashCommands);
}

export function slashCommands(features: FeatureList): CommandTable {
  return features
    .all("operations")
    .flatMap((one) => (!("on" in one) ? one : one.on.slash ? asCommand(one, one.on.slash) : []));
}

function asCommand(
  operation: Operation,
  { name = operation.name, takes = "", input }: Forms["slash"],
): SlashCommand {
  const command: SlashCommand = {
    name,
    takes,
    does: operation.does,
    async run({ worker: { library, progress }, turn, argument }) {
      const given = input?.(argument) ?? {};
      if (!argument && !operation.input.safeParse(given).success)
        throw misuse(command, "Something must follow its name.");
      const call = callFrom({ surface: "slash", machine: library.machine, progress });
      const keptTo = operation.sees === "holdings" ? keptToFor(library, turn.id) : undefined;
      const empty = emptyScope(keptTo);
      if (empty) throw empty;
      const kept: Library = keptTo
        ? Object.create(library, { only: { value: new Set(keptTo.works) } })
        : library;
      const { text } = await performWith(operation, { ...call, library: kept }, given, { text: true });
      return keptTo ? paragraphs(String(text), keptToLine(library, keptTo)) : String(text);
    },
  };
  return command;
}

/** Makes the tools with which a role may act while it answers one message. None of them decides anything. */
export type ToolMaker = (worker: Worker, message: Turn) => Tool | Tool[];

/** All that a role can ask for, besides the holdings. */
export function toolsFor(worker: Worker, message: Turn): Tool[] {
  const { library } = worker;
  const { features } = library.state;
  return [
    ...features.all("tools").flatMap((make) => make(worker, message)),
    ...operationsOn(features, "tool").map((one) => asTool(one, library)),
  ];
}

function asTool(operation: Operation, library: Library): Tool {
  const { name, does, input, sees } = operation;
  const maySee = (part: Part): boolean => sees === undefined || part.sees.includes(sees);
  return {
    name: toolName(name),
    input,
    offer: (part) => (maySee(part) ? `It ${does}.` : null),
    async run(part, written, { view, search, sources, room }) {
      if (!maySee(part)) return { refused: `The ${part.role} may not see the ${sees}.` };
      const { machine, database, repository, forge } = library;
      const call = callFrom({
        surface: "tool",
        machine,
        room,
        search,
        sights: part.sees,
        takesPictures: takesPictures(view.main.rules, part),
      });
      const reader = { ...view, machine, database, repository, forge };
      try {
        const given = withoutBlanks(written);
        const { text, pieces } = await performWith(operation, { ...call, library: reader }, given, {
          text: true,
          sources,
        });
        return pieces ? { pieces } : { text: String(text) };
      } catch (error) {
        if (error instanceof CarrelError && error.isBadInput) return { text: error.message };
        throw error;
      }
    },
  };
}

/** Models and forms send a field that they have no use for as null, or empty. */
export function withoutBlanks(input: unknown): unknown {
  if (typeof input !== "object" || input === null) return input;
  return Object.fromEntries(Object.entries(input).filter(([, value]) => value !== null && value !== ""));
}

export function toolName(name: string): string {
  return name.replace(/[ -]/g, "_");
}
