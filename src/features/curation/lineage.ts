import type { Actor } from "../../base/core/actor.ts";
import { CarrelError, misuse } from "../../base/core/errors.ts";
import { clip, plain } from "../../base/core/markdown-text.ts";
import { paragraphs } from "../../base/core/words.ts";
import type { LibraryView } from "../../kernel/library/view.ts";
import { workNamed } from "../../kernel/library/work-names.ts";
import { shortSeq } from "../../kernel/map/filing.ts";
import { edgeEnd, edgeHash } from "../../kernel/map/tuple.ts";
import { assertHere, assertOneHere } from "../../kernel/operations/edges-here.ts";
import { type SlashCommand, splitPhrase, whereToDecide } from "../../kernel/operations/slash-command.ts";
import {
  begin,
  type Proposing,
  supersede as proposeSupersession,
  supersession,
} from "../../kernel/proposals/proposing.ts";
import type { ProposedEdge } from "../../kernel/record/rows.ts";
import { assertNoPersonalConflict, firstEdge } from "./arguments.ts";
import { blastRadiusText } from "./blast-radius-text.ts";
import { isLive } from "./conflicts.ts";
import { assertRetractable, retract as proposeRetraction } from "./propose.ts";
import { blastRadius, supportsIn } from "./reliance.ts";

/** An edge or a work that a command names. */
interface Target {
  of: "edge" | "work";
  id: string;
  edge?: ProposedEdge;
  /** Plain text, and never personal. */
  name: string;
  /** The ids by which other things lean on it. */
  supports: string[];
}

export function firstTarget(
  command: Pick<SlashCommand, "name" | "takes">,
  view: LibraryView,
  argument: string,
): [Target, string] {
  const [edge, afterEdge = ""] = firstEdge(command, view, argument) ?? [];
  if (edge) {
    const name = `edge ${shortSeq(edge.seq)}`;
    return [{ of: "edge", id: edge.hash, edge, name, supports: [`edge:${edge.hash}`] }, afterEdge];
  }
  const [name, rest] = splitPhrase(argument);
  if (!name)
    throw misuse(
      command,
      "Name an edge by its number, or a work by its DOI, its file's name, or its title in quotes.",
    );
  const { id, title } = workNamed(view, name);
  return [{ of: "work", id, name: `“${clip(title, 80)}”`, supports: supportsIn(view, id) }, rest];
}

/** With no reason to follow it, a title needs no quotes. */
export function onlyTarget(view: LibraryView, argument: string): Target {
  const whole = /^(edge\s+)?#?[\d~]+$|^["“`]|^$/i.test(argument) ? argument : `"${argument}"`;
  return firstTarget({ name: "blast-radius", takes: "EDGE|WORK" }, view, whole)[0];
}

function assertInForce(library: LibraryView, { edge, id, name }: Target, actor: Actor): void {
  assertRetractable(library, id);
  if (!edge) return;
  assertNoPersonalConflict(library, [edge], actor);
  if (!library.main.stands(id))
    throw new CarrelError(
      "bad-input",
      `On the map, ${name} is not in force.`,
      "One that is only waiting can be dropped with `/drop`.",
    );
}

/** Whether one edge supersedes another, or is proposed to, through any number of steps. */
function replaces(view: LibraryView, successor: string, old: string): boolean {
  const reached = new Set([edgeEnd(successor)]);
  for (const end of reached)
    for (const link of view.state.edges.where("subject", end))
      if (isLive(view, link.hash)) reached.add(link.object);
  return reached.has(edgeEnd(old));
}

function proposedText({ view, proposal }: Proposing, target: Target, fate: string): string {
  return paragraphs(
    `Once an administrator approves, ${plain(target.name)} is ${fate}. ${whereToDecide(view, proposal)}`,
    blastRadiusText(view, blastRadius(view, target.supports)),
  );
}

const retract: SlashCommand = {
  name: "retract",
  takes: "EDGE|WORK REASON",
  does: "proposes that an edge or a source count as evidence no more",
  run: (invocation) => (draft, time) => {
    const { worker, argument, turn } = invocation;
    const entry = { draft, view: worker.library, time, actor: turn.actor };
    const [target, reason] = firstTarget(retract, worker.library, argument);
    if (!reason) throw misuse(retract, "Say why.");
    if (target.edge) assertHere(worker.library, turn, [target.edge]);
    assertInForce(worker.library, target, turn.actor);
    const proposing = begin(entry, { kind: "map", title: `Retract ${target.name}`, reason });
    proposeRetraction(proposing, { of: target.of, id: target.id });
    return proposedText(proposing, target, "retracted");
  },
};

const supersede: SlashCommand = {
  name: "supersede",
  takes: "OLD with NEW REASON",
  does: "proposes that one edge, or one source, replace another",
  run: (invocation) => (draft, time) => {
    const { worker, argument, pointer, conversation, turn } = invocation;
    const { library } = worker;
    const [old, rest] = firstTarget(supersede, library, argument);
    const [successor, reason] = firstTarget(supersede, library, rest.replace(/^(with|by)\s+/i, ""));
    if (old.of !== successor.of || old.id === successor.id)
      throw misuse(supersede, "Name two different edges, or two different works.");
    if (!reason) throw misuse(supersede, "Say why.");
    if (old.edge && successor.edge) assertOneHere(library, turn, [old.edge, successor.edge]);
    assertInForce(library, old, turn.actor);
    if (successor.edge ? !isLive(library, successor.id) : library.main.manifest.tombstones.get(successor.id))
      throw new CarrelError(
        "bad-input",
        `Nothing can be superseded by ${plain(successor.name)}, which is not in force.`,
        "",
      );
    if (successor.edge && replaces(library, old.id, successor.id))
      throw new CarrelError(
        "bad-input",
        `That would go in a circle: ${old.name} is itself proposed in place of ${successor.name}.`,
        "Close that proposal first.",
      );
    const earlier =
      old.edge &&
      draft.state.edges.get(edgeHash(supersession(successor.id, old.id), library.main.rules.legend()));
    if (earlier && isLive(library, earlier.hash))
      return `That is proposed already, as edge ${shortSeq(earlier.seq)}.`;
    if (earlier)
      throw new CarrelError(
        "bad-input",
        `That was proposed as edge ${shortSeq(earlier.seq)}.`,
        "If it was refused, `/reconsider` brings it back.",
      );

    const entry = { draft, view: library, time, actor: turn.actor };
    const proposing = begin(entry, {
      kind: old.edge ? "edges" : "map",
      title: `Supersede ${old.name}`,
      reason,
    });
    const grounding = { pointers: [pointer], conversation: conversation.id };
    if (old.edge && successor.edge) proposeSupersession(proposing, successor.edge, old.edge, grounding);
    else proposeRetraction(proposing, { of: "work", id: old.id, successor: successor.id });
    return proposedText(proposing, old, `superseded by ${plain(successor.name)}`);
  },
};

export const LINEAGE_COMMANDS = [retract, supersede];
