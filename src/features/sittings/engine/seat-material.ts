import { z } from "zod";
import { parsePointer } from "../../../base/core/pointer.ts";
import { BYTES_PER_TOKEN } from "../../../kernel/agents/calling/caps.ts";
import type { Part } from "../../../kernel/agents/calling/cast.ts";
import type { Piece } from "../../../kernel/agents/calling/context.ts";
import type { AgentContext } from "../../../kernel/agents/calling/task.ts";
import type { Sources } from "../../../kernel/agents/sources.ts";
import type { Sight } from "../../../kernel/library/governance/roles.ts";
import { isSourceInScope, type LibraryView } from "../../../kernel/library/view.ts";
import { memoryShownTo } from "../voices/memory.ts";
import { backgroundOf, materialOf } from "./briefing.ts";
import { citedIn, passagesIn, shownWithin, withCitations } from "./citations.ts";
import { decisionsAt, decisionsShown } from "./decisions.ts";
import { passagesOn } from "./first-passages.ts";
import { type NamedText, namedIn } from "./named.ts";
import { namedShown } from "./named-texts.ts";
import { BACKGROUND_STEP, type SittingRow, SittingTables, stepKey } from "./record.ts";
import { roleOf, type Seat } from "./said.ts";

const Pointers = z.array(z.string());
const NAMED_STEP = "named";
const Named = z.array(z.object({ pointer: z.string(), draft: z.string().optional() }));
/** Enough of a named text to choose seats by. */
const OPENING_BYTES = 3000;
/** The share of a model's context, and of one call's part of the sitting's budget, that each may take. */
const SHARES = { named: { context: 1 / 3, budget: 0.6 }, cited: { context: 1 / 8, budget: 0.15 } };

/** What a question says of what its seat is shown. */
export interface Showing {
  /** What it reads after the raw material, such as what others said. */
  material?: Piece[];
  /** It is shown neither the raw material nor the holdings. */
  bare?: true;
  /** The passages of the holdings to show it, or `false` for none and no tools. Without this, the topic is looked up. */
  holdings?: string[] | false;
  /** It only picks or files, so it has no tools, and only the opening of a named text. So has any call that says nothing. */
  clerical?: boolean;
}

/** What calling on a seat needs of its sitting. */
export interface SittingSoFar {
  view: LibraryView;
  opening: SittingRow;
  topic: string;
  scouted: string[];
  bindingOf(seat: Seat): string;
  maySee(sight: Sight): boolean;
  once<Value>(step: string, shape: z.ZodType<Value>, read: () => Value | Promise<Value>): Promise<Value>;
}

/**
 * All that a seat reads after its prompt. Of what other seats found, it gets the scout's passages and those cited in the
 * speeches that it hears. So seats that sit at once never see each other's, however their calls end or are resumed.
 */
export async function materialFor(
  agents: AgentContext,
  sitting: SittingSoFar,
  { seat, part, sources }: { seat: Seat; part: Part; sources: Sources },
  { bare, holdings, clerical, material = [] }: Showing,
): Promise<Piece[]> {
  const { view, opening } = sitting;
  const seesHoldings = sitting.maySee("holdings");
  const showsHoldings = (holdings ?? (!bare && sitting.topic)) && seesHoldings;
  const [passages, background, texts] = await Promise.all([
    showsHoldings
      ? holdings || sitting.once("holdings", Pointers, () => passagesOn(agents, sitting.topic))
      : [],
    bare || !sitting.maySee("transcript")
      ? []
      : sitting.once(BACKGROUND_STEP, Pointers, () => backgroundOf(agents, opening)),
    bare || (clerical && holdings === false) ? [] : textsNamed(sitting, part),
  ]);
  if (opening.topic) agents.caller.exchange.add(parsePointer(opening.topic).id);
  const memory = seat.remembers ? memoryShownTo(view, seat.id, opening.number, part.binding) : [];
  const roomFor = ({ context, budget }: typeof SHARES.named): number =>
    BYTES_PER_TOKEN *
    Math.min(
      context * agents.caller.capacityOf(part).context,
      (budget * view.main.rules.settings().budgets.sitting) / Math.max(1, opening.calls.most),
    );

  const named = namedShown(agents, sources, texts, clerical ? OPENING_BYTES : roomFor(SHARES.named));
  for (const cut of clerical ? [] : named.cuts) agents.caller.tell(cut);
  const isNew = (pointer: string): boolean =>
    isSourceInScope(view, pointer) && !named.whole.includes(parsePointer(pointer).id);
  const first = passages.filter(isNew);
  const shown = first.flatMap((pointer) => sources.show(pointer));
  if (shown.length === 0)
    shown.push(`Nothing ${texts.length > 0 ? "else " : ""}there was found to bear on this.\n\n`);
  const fromHoldings = showsHoldings ? ["# From the holdings\n\n", ...shown] : [];
  if (bare) return [...memory, ...fromHoldings, ...material];

  const decisions = await decisionsShown(sitting, sources);
  const decided = (await decisionsAt(sitting)).map(({ words }) => words);
  const cites = seesHoldings && !clerical;
  const raw = withCitations(
    view,
    [...named.pieces, ...fromHoldings, ...decisions, ...materialOf(agents, part, opening.topic, background)],
    cites ? sources : null,
    decided,
  );
  const heard = withCitations(view, material, cites ? sources : null, decided);
  const finds = [
    ...(showsHoldings ? sitting.scouted : []),
    ...passagesIn(view, heard.citations),
    ...ownFinds(sitting, part),
    ...passagesIn(view, raw.citations),
  ];
  const cited = cites
    ? [...new Set(finds)].filter((pointer) => isNew(pointer) && !first.includes(pointer))
    : [];
  const found = shownWithin(sources, cited, roomFor(SHARES.cited));
  return [
    ...memory,
    ...raw.pieces,
    ...(found.length > 0 ? ["# More from the holdings, found before you speak\n\n", ...found] : []),
    ...heard.pieces,
  ];
}

/** Kept on the record where there are any, so that a resumed sitting reads the same. */
function textsNamed(sitting: SittingSoFar, { sees }: Part): Promise<NamedText[]> | NamedText[] {
  const { view, opening, topic } = sitting;
  const kept = view.state.of(SittingTables).steps.get(stepKey(opening.number, NAMED_STEP));
  if (kept) return Named.parse(kept.value);
  const { texts } = namedIn(view, topic, sees);
  return texts.length > 0 ? sitting.once(NAMED_STEP, Named, () => texts) : [];
}

function ownFinds({ view, opening }: SittingSoFar, { role }: Part): string[] {
  return view.state
    .of(SittingTables)
    .steps.where("sitting", opening.number)
    .flatMap(({ seat, speech }) => (seat && speech && roleOf(seat) === role ? citedIn(view, speech) : []));
}
