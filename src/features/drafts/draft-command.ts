import { CarrelError, misuse } from "../../base/core/errors.ts";
import { clip, code, plain } from "../../base/core/markdown-text.ts";
import { parsePointer, pointerTo } from "../../base/core/pointer.ts";
import { hyphenated, paragraphs, series } from "../../base/core/words.ts";
import { within } from "../../kernel/disclosure/personal-turns.ts";
import { textFor } from "../../kernel/disclosure/withdrawn.ts";
import type { Source } from "../../kernel/library/approved-main.ts";
import type { LibraryView } from "../../kernel/library/view.ts";
import { sourceNamed } from "../../kernel/library/work-names.ts";
import { type Invocation, type SlashCommand, whereToDecide } from "../../kernel/operations/slash-command.ts";
import { retractionNotes } from "../../kernel/proposals/display/retractions.ts";
import { lastTurn, turnNamed } from "../conversation/commands/flow.ts";
import { artifactPath, bodyOf, describeArtifact } from "./artifact-file.ts";
import { retractionsUnder, sourcesCitedIn } from "./citing.ts";
import { fromPaste, fromTurn, fromWork } from "./manuscripts.ts";
import { isSameText, type Manuscript, proposeArtifact, unchanged } from "./propose.ts";
import { ArtifactName, DraftTables } from "./record.ts";
import { referencesFor } from "./references.ts";
import { isRefused } from "./standing.ts";

const TURNS_NAMED = 5;
const DIRECTIONS =
  /^(?:(?<turn>(?:turn:)?t\d+|\S+#issuecomment-\d+)|work\s+(?<work>.+?))?(?:(?:^|\s+)as\s+(?<name>(?:(?!\sas\s).)+))?$/;
/** Windows cannot check out a folder with such a name. */
export const DEVICE = /^(?:con|prn|aux|nul|com\d|lpt\d)$/;

/** The command's own line says what to file, and under what name. Any lines below it are a document. */
function readRequest({ worker: { library }, turn, argument, pointer }: Invocation): {
  turn?: string;
  work?: string;
  name?: string;
  pasted: string | null;
} {
  const { start, end } = parsePointer(pointer).span ?? { start: 0, end: 0 };
  const before = textFor(
    "record",
    within(library, turn.conversation),
    pointerTo("turn", turn.id, { start: 0, end: start }),
  );
  if (argument && /[\r\n]/.test(before.slice(before.trimEnd().length))) return { pasted: pointer };
  const [line = ""] = argument.split(/[\r\n]/, 1);
  const directions = DIRECTIONS.exec(line.trim().replace(/^T(?=\d)/, "t"));
  if (!directions) {
    const isProse = !/^(?:turn:)?t\d+\b/i.test(line) && (line !== argument || /[.!?。！？]\W*$/.test(line));
    if (isProse) return { pasted: pointer };
    throw misuse(draft, "Name a turn or a work, or put your text on the lines below the command.");
  }
  const below = Buffer.byteLength(argument.slice(line.length).trimStart());
  const pasted = below > 0 ? pointerTo("turn", turn.id, { start: end - below, end }) : null;
  const named = { ...directions.groups };
  if (pasted && (named.turn || named.work))
    throw misuse(draft, "That names one thing and pastes another. File them one at a time.");
  return { ...named, pasted };
}

export function nameFrom(words: string): string {
  const name = hyphenated(words);
  if (ArtifactName.safeParse(name).success && !DEVICE.test(name)) return name;
  throw misuse(
    draft,
    `${code(clip(words, 80))} cannot name a folder. Use up to 60 letters, digits and hyphens.`,
  );
}

/** By its file's name or its title, or else by words of those and of its authors. */
function workToFile({ main }: LibraryView, words: string): Source {
  const held = main.works().flatMap(({ id }) => {
    const sources = main.copiesInForce(id).flatMap((copy) => main.source(copy.id) ?? []);
    return sources.slice(-1);
  });
  const choice = ({ work, file }: Source): string => `${plain(clip(work.title, 80))} (${code(file.name)})`;
  return sourceNamed(held, words, {
    names: ({ work, file }) => [work.title, file.name],
    words: ({ work, file }) => [work.title, ...work.authors, work.year, file.name],
    advice: (candidates) => `Name one by its file: ${series(candidates.map(choice), "or")}.`,
  });
}

function turnToFile(invocation: Invocation, name: string | undefined): Manuscript {
  const { library } = invocation.worker;
  const turn = name ? turnNamed(library.state, name) : lastTurn(library.state, invocation, "reply");
  if (!turn) throw misuse(draft, "There is no reply here to file.");
  if (!library.state.stands(turn)) {
    const fate = turn.withdrawn ?? `replaced by ${turn.replacedBy}`;
    throw new CarrelError(
      "not-allowed",
      `${turn.id} was ${fate}, so it cannot be filed.`,
      "Name another turn.",
    );
  }
  if (["command", "notice", "remark"].includes(turn.kind))
    throw misuse(draft, `${turn.id} is a ${turn.kind}. Name a reply or a message.`);
  return fromTurn(library, turn);
}

function whyPrivate({ from, sources }: Manuscript, asked: string): string {
  const quoted = sources.turns.filter((id) => id !== asked);
  const more = quoted.length > TURNS_NAMED ? ["others"] : [];
  return sources.turns.some((id) => from === pointerTo("turn", id))
    ? "It is private because it is a turn of the transcript."
    : `It is private because it shares wording with the transcript: ${series([...quoted.slice(0, TURNS_NAMED), ...more])}.`;
}

export const draft: SlashCommand = {
  name: "draft",
  takes: "[TURN | work TITLE] [as NAME]",
  does: "files the last reply, a turn, a held work, or the text on the lines below, as a versioned draft",
  run(invocation) {
    const { worker, turn } = invocation;
    const { library } = worker;
    const request = readRequest(invocation);
    const found = request.pasted
      ? fromPaste(library, turn, request.pasted)
      : request.work
        ? fromWork(library, workToFile(library, request.work))
        : turnToFile(invocation, request.turn);
    const cited = sourcesCitedIn(library, found.text).filter(
      (copy) => !found.sources.pointers.some((pointer) => pointer.startsWith(copy)),
    );
    const sources = { ...found.sources, ...(cited.length > 0 && { cited }) };
    const manuscript = { ...found, sources, name: nameFrom(request.name ?? found.name) };
    return (entry, time) => {
      const { state } = entry;
      const twin = (request.name ? [] : state.of(DraftTables).proposed.where("kind", "draft")).find(
        (other) => !isRefused(state, other) && isSameText(bodyOf(other), manuscript.text),
      );
      if (twin) throw unchanged(twin);
      const reason = `${turn.actor.name} asked for it to be filed, in ${turn.id}`;
      const filed = proposeArtifact(entry, library, manuscript, { actor: turn.actor, time, reason });
      return paragraphs(
        `**${describeArtifact(filed)}** will be ${code(artifactPath(filed))} once it is merged. ${manuscript.provenance} ${whereToDecide(library, filed.proposal)}`,
        cited.length > 0 && `It quotes or cites:\n\n${referencesFor(library, cited)}`,
        retractionNotes(library, retractionsUnder(library, filed)),
        filed.private && whyPrivate(manuscript, turn.id),
        `\`/hostile-review ${filed.name}\` and \`/review-packet ${filed.name}\` work on it already. \`/draft as ${filed.name}\` files its next version.`,
      );
    };
  },
};
