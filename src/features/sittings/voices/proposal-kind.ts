import type { Actor } from "../../../base/core/actor.ts";
import { CarrelError } from "../../../base/core/errors.ts";
import { sha256 } from "../../../base/core/hash.ts";
import { clip, code, plain, quote } from "../../../base/core/markdown-text.ts";
import { count, paragraphs } from "../../../base/core/words.ts";
import type { FileWrite } from "../../../base/git/repository.ts";
import type { Role } from "../../../kernel/library/governance/roles.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";
import type { ItemKind } from "../../../kernel/proposals/item-kind.ts";
import type { Drafting } from "../../../kernel/record/drafting.ts";
import type { RecordState } from "../../../kernel/record/state.ts";
import { SUBJECTS } from "../../amendments/subjects.ts";
import { lensPath } from "../lenses/lens-file.ts";
import { type VoiceChange, VoicesTables } from "./record.ts";
import { voiceFolder, voicePath, voicesIn } from "./voice-file.ts";

const SHOWN = { characters: 6000, lines: 20, line: 400 };

const MOVES: Record<VoiceChange["move"], { title(id: string): string; means(id: string): string }> = {
  "lens-to-voice": {
    title: (id) => `Promote the lens ${id} to a voice`,
    means: (id) =>
      `The lens **${id}** would become a voice. Its framework becomes its charter, and its memory starts empty. No council or prism could use it as a lens any more; it sits wherever a file in \`casts/\` names it.`,
  },
  "voice-to-individual": {
    title: (id) => `Promote the voice ${id} to an individual`,
    means: (id) =>
      `The voice **${id}** would become an individual. You could address it as ${code(`@${id}`)}, name it in \`/grant\` and give it the token, and it could read other voices' memories and adopt lines from them. It gets no grant by this, and can never approve anything.\n\nIts track record:`,
  },
  import: {
    title: (id) => `Re-create the persona ${id}`,
    means: (id) =>
      `A persona from elsewhere would become the voice **${id}**: a new expression of the same work, and told so. It brings no track record and no grant. Read its charter before you approve, since a model will follow it.`,
  },
};

export function titleOfChange({ move, voice }: Pick<VoiceChange, "move" | "voice">): string {
  return MOVES[move].title(voice);
}

function isMade({ main: { rules } }: LibraryView, { move, voice }: VoiceChange): boolean {
  return move === "voice-to-individual"
    ? rules.role(voice)?.individual === true
    : rules.has(voicePath(voice));
}

/** It may neither propose nor annotate: all its authority comes by grants. */
function roleFile(view: LibraryView, id: string): FileWrite[] {
  const { rules } = view.main;
  const voice = voicesIn(rules).find((other) => other.id === id);
  if (!voice || rules.role(id)) return [];
  const role: Role = {
    for: voice.for,
    individual: true,
    sees: ["exchange", "transcript", "holdings", "map"],
    answers: "prose",
    may: [],
  };
  return [SUBJECTS.role.file(view, id, role)];
}

export const VOICE_ITEM: ItemKind = {
  prefix: "voice",
  files(view, id) {
    const change = view.state.of(VoicesTables).proposed.get(id);
    if (!change || isMade(view, change)) return [];
    const { move, voice, documents } = change;
    if (move === "voice-to-individual") return roleFile(view, voice);
    const writes = documents.map(({ name, text }) => ({
      path: `${voiceFolder(voice)}${name}`,
      content: Buffer.from(text),
    }));
    return move === "import" ? writes : [...writes, { path: lensPath(voice), remove: true }];
  },
  isOn(view, id) {
    const change = view.state.of(VoicesTables).proposed.get(id);
    return change !== null && isMade(view, change);
  },
  name({ state }, id) {
    const change = state.of(VoicesTables).proposed.get(id);
    return change ? titleOfChange(change) : "";
  },
  text({ state }, id) {
    const change = state.of(VoicesTables).proposed.get(id);
    if (!change) return "";
    const { move, voice, grounds, documents, inherited } = change;
    const cut = (text: string): string =>
      text.length > SHOWN.characters
        ? "\n\nThat is only its beginning. The proposal's branch has it whole."
        : "";
    return paragraphs(
      MOVES[move].means(voice),
      grounds.map((ground) => `- ${plain(ground)}`).join("\n"),
      ...documents.map(
        ({ name, text }) => `### ${plain(name)}\n\n${quote(text.slice(0, SHOWN.characters))}${cut(text)}`,
      ),
      inherited.length > 0 && `### What it would inherit: ${count(inherited.length, "line")} of memory`,
      inherited.length > SHOWN.lines && `These are the last ${SHOWN.lines}.`,
      inherited
        .slice(-SHOWN.lines)
        .map(({ written, text }) => `- ${written ?? "Undated"}: ${plain(clip(text, SHOWN.line))}`)
        .join("\n"),
    );
  },
};

export type VoiceProposal = Omit<VoiceChange, "type" | "proposal" | "change">;

/** The open proposal that would make this same move. */
export function waitingMove(state: RecordState, { voice, move }: VoiceProposal): number | undefined {
  const same = state
    .of(VoicesTables)
    .proposed.where("voice", voice)
    .filter((one) => one.move === move);
  return state.items
    .among(same.map(({ change }) => `voice:${change}`))
    .find(({ status }) => status === "waiting")?.proposal;
}

/** Opens the proposal of a promotion or an import, and returns its number. */
export function proposeVoice(draft: Drafting, proposed: VoiceProposal, reason: string, actor: Actor): number {
  const { items } = draft.state;
  const voices = draft.state.of(VoicesTables);
  const waiting = items
    .among(voices.proposed.where("voice", proposed.voice).map(({ change }) => `voice:${change}`))
    .find(({ status }) => status === "waiting");
  if (waiting)
    throw new CarrelError(
      "bad-input",
      `A proposal about ${proposed.voice} is still waiting.`,
      "Decide that one first.",
    );
  const proposal = draft.proposal({ kind: "amendment", title: titleOfChange(proposed), reason }, actor);
  const change = sha256(JSON.stringify([proposal, proposed]));
  draft.add({ type: "voice.proposed", proposal, change, ...proposed, actor });
  return proposal;
}
