import { agent } from "../../base/core/actor.ts";
import { CarrelError } from "../../base/core/errors.ts";
import { clip, code, plain } from "../../base/core/markdown-text.ts";
import { count, hyphenated, paragraphs } from "../../base/core/words.ts";
import type { Part } from "../../kernel/agents/calling/cast.ts";
import { quotable, turnWords } from "../../kernel/disclosure/withdrawn.ts";
import { proposalName } from "../../kernel/library/proposal-name.ts";
import type { LibraryView } from "../../kernel/library/view.ts";
import { commandsIn } from "../../kernel/operations/command-lines.ts";
import { commandsOf } from "../../kernel/operations/derived.ts";
import { type Invocation, type SlashCommand, whereToDecide } from "../../kernel/operations/slash-command.ts";
import { artifactPath, bodyOf, describeArtifact } from "./artifact-file.ts";
import { retractionsUnder } from "./citing.ts";
import { draft } from "./draft-command.ts";
import { packetFor, whoChoseText } from "./packet.ts";
import { proposeArtifact } from "./propose.ts";
import { DraftTables, type ProposedArtifact } from "./record.ts";
import { reviewText } from "./review-text.ts";
import { attack } from "./roles/hostile-reviewer.ts";
import { pack } from "./roles/packer.ts";
import { isRefused, itemOf, withheldUnder } from "./standing.ts";

const ARTIFACTS_LISTED = 50;

/** `NAME v2`; with no number, the latest that was not refused; with no name, the latest of any. */
function draftNamed({ worker: { library }, turn, argument }: Invocation): ProposedArtifact {
  const { state } = library;
  // The commands of one comment are recorded together, so this one would read the version before.
  if (commandsIn(turnWords(state, turn), commandsOf(library)).some(({ name }) => name === draft.name))
    throw new CarrelError(
      "usage",
      "A draft cannot be read in the comment that files it.",
      "Ask again in a new one.",
    );
  return draftCalled(library, argument);
}

export function draftText(view: LibraryView, name: string): { name: string; text: string } {
  const found = draftCalled(view, name);
  return { name: describeArtifact(found), text: bodyOf(found) };
}

export function draftCalled(library: LibraryView, argument: string): ProposedArtifact {
  return readable(library, draftMeant(library, argument));
}

/** Whether or not its words may still be read. */
export function draftMeant({ state }: LibraryView, argument: string): ProposedArtifact {
  const drafts = state.of(DraftTables).proposed.where("kind", "draft");
  const wanted = hyphenated(argument.replace(/\(private\)/i, ""));
  const found =
    drafts.findLast((one) => (wanted === "" || one.name === wanted) && !isRefused(state, one)) ??
    drafts.find(({ name, version }) => [`${name}-v${version}`, `${name}-${version}`].includes(wanted));
  if (found) return found;
  throw new CarrelError(
    "not-found",
    wanted ? `No draft ${code(clip(argument, 80))} is filed or waiting.` : "No draft is filed or waiting.",
    "`/drafts` lists them, and `/draft` files one.",
  );
}

export function readable(view: LibraryView, found: ProposedArtifact): ProposedArtifact {
  if (quotable(view, found.from) && !withheldUnder(view.state, found)) return found;
  throw new CarrelError(
    "not-allowed",
    `${describeArtifact(found)} rests on words that were withdrawn, so it is not read or quoted.`,
    "File a new version without them.",
  );
}

function partFor({ agents }: Invocation, role: string, answers: string, power: "annotate" | "propose"): Part {
  const part = agents().cast.partOf(role);
  if (part.contract.answers === answers && part.contract.may.includes(power)) return part;
  throw new CarrelError(
    "not-allowed",
    `roles.yml does not let the ${role} do this.`,
    `It needs \`answers: ${answers}\`, and \`${power}\` in its \`may\`.`,
  );
}

const hostileReview: SlashCommand = {
  name: "hostile-review",
  takes: "[NAME [vN]]",
  does: "attacks a draft, the latest by default",
  async run(invocation) {
    const { worker, turn, agents } = invocation;
    const found = draftNamed(invocation);
    const part = partFor(invocation, "hostile-reviewer", "objections", "annotate");
    const review = await attack(agents(), part, found.from);
    if ("cause" in review)
      throw new CarrelError("model-failed", `${describeArtifact(found)} was not reviewed.`, review.message);
    const { binding, role } = agents().caller.playing(part);
    return (entry) => {
      const { artifact } = readable(worker.library, found);
      const reviewed = { artifact, turn: turn.id, binding, objections: review.objections };
      entry.add({ type: "artifact.reviewed", ...reviewed, actor: agent(role) });
      return reviewText(worker.library, found, review, binding);
    };
  },
};

const reviewPacket: SlashCommand = {
  name: "review-packet",
  takes: "[NAME [vN]]",
  does: "sets a draft beside its evidence, for an outside reader",
  async run(invocation) {
    const { worker, turn, agents } = invocation;
    const { library } = worker;
    const found = draftNamed(invocation);
    const part = partFor(invocation, "packer", "packet", "propose");
    const packing = await pack(agents(), part, found.from);
    if ("cause" in packing)
      throw new CarrelError(
        "model-failed",
        `No packet was made for ${describeArtifact(found)}.`,
        packing.message,
      );
    const { binding } = agents().caller.playing(part);
    const packet = packetFor(library, found, packing, binding);
    const backed = packing.statements.filter(({ evidence }) => evidence.length > 0).length;
    return (entry, time) => {
      readable(library, found);
      const reason = `${turn.actor.name} asked for a packet, in ${turn.id}`;
      const filed = proposeArtifact(entry, library, packet, { actor: turn.actor, time, reason });
      return paragraphs(
        `**${describeArtifact(filed)}** sets out version ${found.version}, with passages for ${backed} of its ${count(packing.statements.length, "statement")}. ${whoChoseText(binding)}`,
        `It will be ${code(artifactPath(filed))} once it is merged. ${whereToDecide(library, filed.proposal)}`,
      );
    };
  },
};

const drafts: SlashCommand = {
  name: "drafts",
  takes: "[NAME]",
  does: "lists the drafts and packets, the newest first",
  run({ worker: { library }, argument }) {
    const { proposed } = library.state.of(DraftTables);
    const all = argument ? proposed.where("name", hyphenated(argument)) : proposed.all();
    if (all.length === 0)
      return `There are no drafts${argument ? " of that name" : ""}. \`/draft\` files one.`;
    const lines = all.slice(-ARTIFACTS_LISTED).map((artifact) => lineFor(library, artifact));
    return paragraphs(
      lines.reverse().join("\n"),
      all.length > lines.length &&
        `These are the newest of ${all.length}. Narrow the list with \`/drafts NAME\`.`,
    );
  },
};

function lineFor(view: LibraryView, artifact: ProposedArtifact): string {
  const { state } = view;
  const [lost] = retractionsUnder(view, artifact);
  const item = itemOf(state, artifact);
  const standing = {
    waiting: `waiting in ${item && proposalName(view, item.proposal)}`,
    accepted: `on main as ${code(artifactPath(artifact))}`,
    rejected: `refused (${plain(clip(item?.refusal?.reason ?? "", 100))})`,
  }[item?.status ?? "waiting"];
  const [packed] = state.of(DraftTables).proposed.among(artifact.sources.artifacts);
  const reviews = state.of(DraftTables).reviews.where("artifact", artifact.artifact).length;
  const withheld = withheldUnder(state, artifact);
  const notes = [
    standing,
    packed && `of version ${packed.version}`,
    reviews > 0 && count(reviews, "hostile review"),
    withheld && `rests on ${withheld}, which is withheld`,
    lost && `rests on a ${lost.fate} source`,
  ];
  return `- **${describeArtifact(artifact)}**: ${notes.filter(Boolean).join("; ")}`;
}

export const ARTIFACT_COMMANDS: SlashCommand[] = [draft, drafts, hostileReview, reviewPacket];
