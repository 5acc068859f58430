import { setTimeout as sleep } from "node:timers/promises";
import { sha256 } from "../../base/core/hash.ts";
import { paragraphs } from "../../base/core/words.ts";
import type { Display, Pull } from "../../base/forge/forge.ts";
import { calling } from "../../base/forge/quiet.ts";
import type { Administrator } from "../../kernel/library/administrator.ts";
import { edgesOf, proposalOn } from "../../kernel/proposals/contents.ts";
import { draftDrop, groundsFor } from "../../kernel/proposals/decisions.ts";
import { boxOf } from "../../kernel/proposals/display/boxes.ts";
import type { Duty } from "../../kernel/reconciler/duties.ts";
import { botOf, type Connection, type Worker } from "../../kernel/reconciler/worker.ts";
import type { ProposedEdge } from "../../kernel/record/rows.ts";
import { conflictOver } from "../curation/conflicts.ts";
import { droppedNote, type Uncounted, uncountedNote } from "./notes.ts";
import { type Edit, hasEmptyBox, type Untick, untickOf } from "./unticks.ts";

const LOOK_AGAIN_MS = 250;

type Unticked = { edge: ProposedEdge; untick: Untick };

/** Descriptions are read before a merge or a closing is judged, and again before any is rewritten. */
export const READ_BOXES: Duty[] = [
  {
    when: "take-in",
    run: (worker) =>
      readBoxes(worker, async ({ changed }) =>
        changed.flatMap(({ thread, proposal }) => (proposal ? thread : [])),
      ),
  },
  { when: "review", run: (worker) => readBoxes(worker, ({ pulls }) => pulls.open()) },
];

/** It asks the forge nothing unless a box is empty, or an event says that one was. */
async function readBoxes(
  worker: Worker,
  descriptions: (bot: Connection) => Promise<{ number: number; body: string }[]>,
): Promise<void> {
  const bot = botOf(worker);
  if (!bot) return;
  const listed = (await descriptions(bot)).filter(({ body }) => hasEmptyBox(body));
  const witnessed = (worker.witness?.edits() ?? []).filter(({ after }) => hasEmptyBox(after));
  for (const number of new Set([
    ...listed.map(({ number }) => number),
    ...witnessed.map(({ pull }) => pull),
  ])) {
    const pull = await bot.forge.pull(number);
    const proposal = worker.library.state.proposals.get(proposalOn(pull?.branch ?? null) ?? 0);
    if (
      pull?.base === "main" &&
      proposal?.kind === "edges" &&
      (bot.pulls.numberOf(proposal) ?? number) === number
    )
      await settleBoxes(worker, bot, pull, proposal.number);
  }
}

async function settleBoxes(worker: Worker, bot: Connection, pull: Pull, proposal: number): Promise<void> {
  const { library } = worker;
  const notes: { login: string; display: Display }[] = [];
  const uncounted = (edge: ProposedEdge, why: Uncounted): void => {
    const marker = `unticked:${sha256(`${edge.hash} ${why.is} ${pull.merged}`).slice(0, 12)}`;
    const login = why.is === "another's" ? why.login : bot.forge.address.owner;
    notes.push({ login, display: { marker, text: uncountedNote(library, edge, why, pull.merged) } });
  };

  const dropped: string[] = [];
  for (const { edge, untick } of await untickedIn(worker, bot, pull, proposal)) {
    const keeper = conflictOver(library, edge.hash)?.account;
    if (untick.is !== "hers") {
      // A closing refuses the edge anyway.
      if (pull.open || pull.merged) uncounted(edge, untick);
    } else if (keeper && keeper.toLowerCase() !== untick.by.actor.name.toLowerCase())
      uncounted(edge, { is: "personal", login: keeper });
    else if (await drop(worker, pull, proposal, edge, untick.by))
      dropped.push(droppedNote(library, edge, untick.by.actor.name));
    else if (library.state.items.get(`edge:${edge.hash}`)?.status === "accepted")
      uncounted(edge, { is: "late" });
  }
  const { forge, ownComments } = bot;
  if (dropped.length > 0)
    await forge.createComment(pull.number, {
      marker: `unticked:${library.state.head.get().link?.entry}`,
      text: paragraphs(...dropped),
    });
  const since = notes.length > 0 ? ((await forge.thread(pull.number))?.createdAt ?? null) : null;
  // Whoever thinks that an edge is dropped must hear that it is not, and one mention is enough for that.
  const called = new Set<string>();
  for (const { login, display } of notes) {
    if (await ownComments.lookFor(pull.number, display.marker, since)) continue;
    await ownComments.put(
      pull.number,
      called.has(login) ? display : calling(forge.address, login, display),
      null,
    );
    called.add(login);
  }
  if (notes.length > 0) await tickAgain(worker, bot, pull, proposal);
}

/**
 * The event that names the sender may still be on its way, so an untick with no author is given a moment. After that it is
 * hers if nobody else could have made it.
 */
async function untickedIn(
  { library, witness }: Worker,
  { forge, permissions }: Connection,
  pull: Pull,
  proposal: number,
): Promise<Unticked[]> {
  const items = library.state.items.where("proposal", proposal).filter(({ status }) => status !== "rejected");
  const edges = edgesOf(library, items);
  const history = await forge.descriptionEdits(pull.number);
  for (let waited = 0; ; waited += LOOK_AGAIN_MS) {
    const witnessed = (witness?.edits() ?? []).filter(
      (edit) =>
        edit.pull === pull.number &&
        !history.some(
          ({ by, before, after }) => by.id === edit.by.id && before === edit.before && after === edit.after,
        ),
    );
    const edits: Edit[] = [];
    for (const edit of [...history, ...witnessed])
      edits.push({ ...edit, administrator: await permissions.administrator(permissions.actorOf(edit.by)) });
    const found = edges.flatMap((edge) => {
      const untick = untickOf(boxOf(edge), pull.body, edits);
      return untick ? { edge, untick } : [];
    });
    if (found.every(({ untick }) => untick.is !== "untraced")) return found;
    if (waited >= (witness?.patienceMs ?? 0)) {
      const only = await forge.soleWriter();
      const by = only && (await permissions.administrator(permissions.actorOf(only)));
      return found.map((one) =>
        by && one.untick.is === "untraced" ? { ...one, untick: { is: "hers", by } } : one,
      );
    }
    await sleep(LOOK_AGAIN_MS);
  }
}

/** False when the edge waits there no longer. */
function drop(
  { library }: Worker,
  { number, head }: Pull,
  proposal: number,
  edge: ProposedEdge,
  by: Administrator,
): Promise<boolean> {
  const key = `edge:${edge.hash}`;
  const reason = `${by.actor.name} unticked it in #${number}`;
  return library.append(
    { subject: `Drop ${boxOf(edge).toLowerCase()}`, actor: by.actor, reason },
    (draft) => {
      const from = draft.state.proposals.get(proposal);
      if (!from || !draft.state.waitingIn(proposal).some((item) => item.key === key)) return false;
      const grounds = groundsFor(draft.state, { ...from, remark: null });
      draftDrop(draft, by, { proposal, head, items: [key], ...grounds });
      return true;
    },
  );
}

/** Only what was just read is overwritten: a later untick is left for the run that it starts. */
async function tickAgain(
  { library }: Worker,
  { forge, pulls }: Connection,
  read: Pull,
  number: number,
): Promise<void> {
  const proposal = library.state.proposals.get(number);
  if (!proposal || !hasEmptyBox(read.body)) return;
  const described = await pulls.describe(proposal, read);
  if ((await forge.pull(read.number))?.body !== read.body) return;
  await forge.editPull(read.number, described);
  pulls.forget();
}
