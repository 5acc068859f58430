import { misuse } from "../../../base/core/errors.ts";
import { timestamp } from "../../../base/core/machine.ts";
import { clip, code, plain, quote } from "../../../base/core/markdown-text.ts";
import { bullets, count, hyphenated, paragraphs, series } from "../../../base/core/words.ts";
import type { Library } from "../../../kernel/library/library.ts";
import { type SlashCommand, splitFirst, whereToDecide } from "../../../kernel/operations/slash-command.ts";
import { grantsAt } from "../../grants/grants.ts";
import { TokenTables } from "../../grants/token/record.ts";
import { individualsOf } from "../../grants/token/token.ts";
import { lensesIn, lensOf, lensPath } from "../lenses/lens-file.ts";
import { describeAffinities } from "./affinities.ts";
import { wholeMemoryOf } from "./memory.ts";
import { noSuchVoice, promotionOf } from "./promotion.ts";
import { proposeVoice, titleOfChange, waitingMove } from "./proposal-kind.ts";
import { describeTrackRecord, trackRecords } from "./track-record.ts";
import { charterOf, type Voice, voiceFolder, voiceOf, voicePath, voicesIn } from "./voice-file.ts";

/** So that it all fits in one comment. */
const SHOWN = { charter: 20_000, lines: 60, line: 500 };

function listVoices(library: Library): string {
  const { rules } = library.main;
  const [individuals, trackRecordOf] = [individualsOf(library), trackRecords(library)];
  const listed = (isIndividual: boolean): string =>
    bullets(
      voicesIn(rules)
        .filter(({ id }) => individuals.includes(id) === isIndividual)
        .map(({ id, for: part }) => {
          const sat = trackRecordOf(id).sittings.length;
          const remembers = count(wholeMemoryOf(library, id).length, "line");
          return `**${id}**: ${plain(part)}${sat > 0 ? ` (${count(sat, "sitting")}, ${remembers} of memory)` : ""}`;
        }),
    );
  return paragraphs(
    "### Individuals\n\nVoices with a track record, which you can address and give grants to.",
    listed(true) || "None yet. `/promote NAME REASON` proposes one.",
    "### Voices\n\nEach has a charter and a memory.",
    listed(false) || "None.",
    "### Lenses\n\nFrameworks, with no memory.",
    `${series(lensesIn(rules).map(({ id }) => id)) || "None"}.`,
    describeAffinities(library),
    "`/voices NAME` shows one in full.",
  );
}

function charterText(text: string, path: string): string {
  const rest = text.length > SHOWN.charter && `The rest is in ${code(path)}.`;
  return paragraphs(quote(text.slice(0, SHOWN.charter)), rest);
}

function authorityOf(library: Library, id: string): string {
  const grants = grantsAt(library, timestamp(library.machine.now())).filter(({ role }) => role === id);
  return paragraphs(
    "### Authority",
    bullets(grants.map(({ name, standing, reason }) => `Grant ${name}, ${standing}: ${plain(reason)}`)) ||
      "It has no grant.",
    library.state.of(TokenTables).tokenHolder() === id && "It holds the token for shared drafts.",
  );
}

function describeVoice(library: Library, voice: Voice): string {
  const { id, name, model, work } = voice;
  const isIndividual = individualsOf(library).includes(id);
  const memory = wholeMemoryOf(library, id);
  const charter = charterOf(library.main.rules, id).map(({ text }) => text.trim());
  return paragraphs(
    `## ${plain(name)}, ${isIndividual ? "an individual" : "a voice"}`,
    `${plain(voice.for)} Its model is ${code(model)}.`,
    voice["expression-of"] &&
      `A new expression of the work “${plain(work ?? id)}”, re-created from ${plain(voice["expression-of"])}.`,
    "### Track record",
    bullets(describeTrackRecord(trackRecords(library)(id))) || "None yet.",
    isIndividual && authorityOf(library, id),
    describeAffinities(library, id),
    "### Memory",
    memory.length > SHOWN.lines &&
      `The latest ${SHOWN.lines} of ${count(memory.length, "line")}. ${code(`carrel voices export ${id} FOLDER`)} writes out all of them.`,
    bullets(
      memory.slice(-SHOWN.lines).map(({ label, text }) => plain(`${label}: ${clip(text, SHOWN.line)}`)),
    ) || "It is empty.",
    "### Charter",
    charter.length > 0 ? charterText(charter.join("\n\n"), voiceFolder(id)) : "It has none.",
  );
}

const voices: SlashCommand = {
  name: "voices",
  takes: "[NAME]",
  does: "lists the lenses, voices and individuals, or shows one's charter, track record and memory",
  run({ worker: { library }, argument }) {
    const { rules } = library.main;
    const id = hyphenated(argument);
    if (!id) return listVoices(library);
    if (rules.has(voicePath(id))) return describeVoice(library, voiceOf(rules, id));
    if (!rules.has(lensPath(id))) throw noSuchVoice(clip(id, 60));
    const lens = lensOf(rules, id);
    return paragraphs(
      `## ${id}, a lens`,
      `${plain(lens.for)} It serves the ${series(lens.serves)}. A lens has no memory and no track record.`,
      charterText(lens.framework, lensPath(id)),
    );
  },
};

const promote: SlashCommand = {
  name: "promote",
  takes: "NAME REASON",
  does: "proposes that a lens become a voice, or a voice with a track record an individual",
  run({ worker: { library }, argument, turn }) {
    const [name, reason] = splitFirst(argument);
    if (!reason) throw misuse(promote, name ? "Say why." : "Name a lens or a voice.");
    return (draft) => {
      const proposed = promotionOf(library, hyphenated(name));
      const proposal =
        waitingMove(draft.state, proposed) ?? proposeVoice(draft, proposed, reason, turn.actor);
      return paragraphs(
        `Proposed: “${titleOfChange(proposed)}”.`,
        bullets(proposed.grounds),
        `Nothing changes until an administrator merges it. ${whereToDecide(library, proposal)}`,
      );
    };
  },
};

export const VOICE_COMMANDS = [voices, promote];
