import { type Actor, actorKey } from "../../../base/core/actor.ts";
import { CarrelError } from "../../../base/core/errors.ts";
import { Caller } from "../../../kernel/agents/calling/caller.ts";
import { castOf } from "../../../kernel/agents/calling/cast.ts";
import type { Failure } from "../../../kernel/agents/calling/failure.ts";
import type { CallRecords } from "../../../kernel/agents/calling/request.ts";
import type { AgentContext } from "../../../kernel/agents/calling/task.ts";
import { OFFLINE } from "../../../kernel/library/governance/binding.ts";
import { ledgerOf } from "../../../kernel/library/ledger.ts";
import type { Library } from "../../../kernel/library/library.ts";
import { Search } from "../../../kernel/search/search.ts";
import { type Suggestion, suggestDescription } from "../roles/title-reader.ts";
import { type Identity, usable } from "./titles.ts";

const FAILURES_BEFORE_GIVING_UP = 3;

type File = Parameters<typeof suggestDescription>[2];

/** Has the librarian's model fill the gaps in descriptions. A batch has the budget of one turn. */
export class Suggestions {
  private readonly library: Library;
  private readonly payer: Actor;
  private readonly model: string | undefined;
  private agents: AgentContext | null = null;
  private failures = 0;

  constructor(library: Library, payer: Actor, model: string | undefined) {
    this.library = library;
    this.payer = payer;
    this.model = model;
  }

  /** What was read from the file stays as it is. */
  async complete(identity: Identity, file: File): Promise<Identity> {
    const answer = await this.ask(file);
    if (answer === null) return identity;
    if ("cause" in answer) {
      this.failures++;
      return { ...identity, flags: [...identity.flags, "suggestion-failed"] };
    }
    this.failures = 0;
    const title = identity.title ?? usable(answer.title);
    const authors = identity.authors.length > 0 ? identity.authors : answer.authors;
    const year = identity.year ?? answer.year;
    const addsNothing =
      title === identity.title && authors.length === identity.authors.length && year === identity.year;
    if (title === null || addsNothing) return identity;
    const flags = [...identity.flags, "suggested"];
    return { ...identity, title, authors, year, identifiedBy: "model", describedBy: "model", flags };
  }

  take(): CallRecords {
    return this.agents?.caller.take() ?? { events: [], files: [] };
  }

  /** Null when there is no model to ask. */
  private async ask(file: File): Promise<Suggestion | Failure | null> {
    if (this.failures >= FAILURES_BEFORE_GIVING_UP)
      return { cause: "stopped", message: "The model kept failing." };
    try {
      this.agents ??= this.agentContext();
      const part = this.agents.cast.partOf("librarian");
      return part.binding === OFFLINE ? null : await suggestDescription(this.agents, part, file);
    } catch (error) {
      if (error instanceof CarrelError) return { cause: error.code, message: error.message };
      throw error;
    }
  }

  private agentContext(): AgentContext {
    const { state, main, machine } = this.library;
    const view = { state, main };
    return {
      view,
      search: new Search(this.library),
      models: {},
      cast: castOf(main.rules, { template: main.rules.settings().template, model: this.model }, machine.env),
      caller: new Caller({ view, machine, ledger: ledgerOf(this.library), payer: actorKey(this.payer) }),
    };
  }
}
