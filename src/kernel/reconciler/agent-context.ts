import { type Actor, actorKey, CARREL } from "../../base/core/actor.ts";
import { localModels } from "../../base/local-models/installed.ts";
import { isConfigured } from "../../base/providers/connect.ts";
import { PROVIDER_NAMES } from "../../base/providers/provider.ts";
import { expiry } from "../agents/calling/budget.ts";
import { Caller } from "../agents/calling/caller.ts";
import { advance } from "../agents/calling/caps.ts";
import { castOf, type SetUp } from "../agents/calling/cast.ts";
import type { AgentContext } from "../agents/calling/task.ts";
import { HostedEmbeddings } from "../agents/embeddings/embeddings.ts";
import { recordLocalCall } from "../agents/embeddings/local-call.ts";
import { within } from "../disclosure/personal-turns.ts";
import { OFFLINE } from "../library/governance/binding.ts";
import { modelKey } from "../library/governance/overrides.ts";
import { ledgerOf } from "../library/ledger.ts";
import type { Library } from "../library/library.ts";
import { keptToFor } from "../library/scope.ts";
import type { Ledger } from "../library/view.ts";
import type { Drafting } from "../record/drafting.ts";
import type { Reservation } from "../record/events/agents.ts";
import type { KeptTo } from "../record/events/conversation.ts";
import type { Conversation, Turn } from "../record/rows.ts";
import { Meaning } from "../search/embeddings/meaning.ts";
import type { Search } from "../search/search.ts";
import type { Worker } from "./worker.ts";

export interface CallTerms {
  setUp: SetUp;
  /** Whose budget pays. */
  payer: Actor;
  conversation?: string;
  keptTo?: KeptTo | undefined;
  turn?: string | undefined;
  sitting?: number;
  claim?: Reservation["claim"];
  /** A sitting brings its own, which queues its writes behind the sitting's. */
  ledger?: Ledger;
  signal?: AbortSignal | undefined;
}

/** Agents get the library's two readers, and never the library itself. */
export function agentsFor(
  library: Library,
  search: Search,
  { setUp, payer, conversation, keptTo, ...serving }: CallTerms,
): AgentContext {
  const { state, main, machine, database } = library;
  const naming = { hosted: Boolean(library.forge), pullsSeen: library.pullsSeen };
  const view = within({ state, main, ...naming, only: keptTo && new Set(keptTo.works) }, conversation);
  const caller = new Caller({ view, machine, ledger: ledgerOf(library), payer: actorKey(payer), ...serving });
  const settings = main.rules.settings().embeddings;
  const embeddings = settings && new HostedEmbeddings(settings, { ...view, machine }, caller);
  const [cast, models] = [castOf(main.rules, setUp, machine.env), localModels(machine)];
  // `offline` promises that nothing leaves the machine.
  const { binding, sees } = cast.parts.get("librarian") ?? cast.performer;
  const maySend = binding !== OFFLINE && setUp.model !== OFFLINE && sees.includes("holdings");
  const meaning = new Meaning(
    { ...view, machine, database },
    {
      models,
      hosted: maySend ? embeddings : undefined,
      tell: (notice) => caller.tell(notice),
      called: (call) => recordLocalCall(view, caller, cast.performer, call),
    },
  );
  const kept = (keptTo ? search.among(keptTo.works) : search).within(conversation);
  return { view, keptTo, search: kept.by(meaning), cast, caller, models, embeddings };
}

/** Takes the calls that agents have made, and returns the step that puts them in an entry. */
export function callsOf(agents: AgentContext | null): (draft: Drafting) => void {
  const { events, files } = agents?.caller.take() ?? { events: [], files: [] };
  return (draft) => {
    draft.add(...events);
    draft.attach(...files);
  };
}

/** The terms on which models are called for a person's turn. Whoever asks for it again pays for that, and may bring another model. */
export function termsOfTurn(
  { id: worker, signal, library }: Worker,
  turn: Turn,
  conversation: Conversation,
): CallTerms {
  const { by = turn.actor, model = conversation.model } = turn.retried ?? {};
  const overrides = Object.entries(conversation.overrides ?? {}).filter(
    ([key]) => model === conversation.model || !key.endsWith(modelKey("")),
  );
  const setUp = { template: conversation.template, model, overrides: Object.fromEntries(overrides) };
  return {
    setUp,
    payer: by,
    conversation: conversation.id,
    keptTo: keptToFor(library, turn.id),
    turn: turn.id,
    claim: { turn: turn.id, worker },
    signal,
  };
}

/** Reserves budget for a message that this worker is about to answer, in the entry that takes it in, to save a push. */
export function draftAdvance(
  worker: Worker,
  draft: Drafting,
  time: string,
  turn: string,
  payer: Actor,
): void {
  const { library } = worker;
  if (!PROVIDER_NAMES.some((name) => isConfigured(name, library.machine.env))) return;
  const ledger = ledgerOf(library);
  const share = advance(library, { payer: actorKey(payer), time, besides: ledger.inForce(time) });
  const terms = { holder: ledger.holder(turn), until: expiry(time), claim: { turn, worker: worker.id } };
  draft.add({ type: "budget.reserved", ...share, ...terms, actor: CARREL });
}
