import { CarrelError, misuse } from "../../../base/core/errors.ts";
import { code, plain } from "../../../base/core/markdown-text.ts";
import { hyphenated, paragraphs, series } from "../../../base/core/words.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";
import { type SlashCommand, splitFirst } from "../../../kernel/operations/slash-command.ts";
import { grantsAt, isInForce } from "../grants.ts";
import { TokenTables } from "./record.ts";
import { individualsOf, isShared, noteOf, SHARED } from "./token.ts";

const PASSINGS_LISTED = 10;

function whereItIs(view: LibraryView): string {
  const tables = view.state.of(TokenTables);
  const holder = tables.tokenHolder();
  const passings = tables.latestPassings(PASSINGS_LISTED).map((passing) => {
    const { time, by, from, to } = passing;
    const deed = to ? `${by.kind === "agent" ? "handed" : "gave"} it to ${to}` : `took it back from ${from}`;
    return `- ${time.slice(0, 10)}: ${plain(by.name)} ${deed}. ${plain(noteOf(view, passing))}`.trimEnd();
  });
  return paragraphs(
    holder
      ? `**${holder}** holds the token. Nobody else may work on ${code(`drafts/${SHARED}/`)}.`
      : `Nobody holds the token, so nobody may work on ${code(`drafts/${SHARED}/`)}. An administrator gives it with \`/token give NAME NOTE\`.`,
    passings.join("\n"),
  );
}

export const token: SlashCommand = {
  name: "token",
  takes: "[give NAME NOTE | take [REASON]]",
  does: "shows who may work on shared drafts; gives the token to an individual, or takes it back",
  needs: "administrator",
  anyoneMay: /^(show)?$/i,
  async run({ worker: { library }, argument, turn, administrator }) {
    if (/^(show)?$/i.test(argument)) return whereItIs(library);
    const [first, rest] = splitFirst(argument);
    const verb = hyphenated(first);
    if (verb !== "give" && verb !== "take") throw misuse(token, "Say `give` or `take`.");
    const { actor } = await administrator();
    return (draft, time) => {
      const from = draft.state.of(TokenTables).tokenHolder();
      const passing = { type: "token.passed", from, turn: turn.id, actor } as const;
      if (verb === "take") {
        if (!from) return "Nobody holds the token.";
        // Stopping an agent is never held up for want of a reason.
        draft.add({ ...passing, to: null, note: rest.replace(/^back\b\s*/i, "") || "No reason was given." });
        return `The token is taken back from ${from}. Nobody may work on shared drafts until you give it again.`;
      }
      const [name, note] = splitFirst(rest.replace(/^to\s+/i, ""));
      const [to, individuals] = [hyphenated(name), individualsOf(library)];
      if (!individuals.includes(to))
        throw new CarrelError(
          "bad-input",
          "Only an individual can hold the token.",
          individuals.length > 0
            ? `Name ${series(individuals, "or")}.`
            : "There is none yet: see `/promote`.",
        );
      if (from === to) return `The token is with ${to} already.`;
      if (from)
        throw new CarrelError(
          "not-allowed",
          `The token is with ${from}.`,
          `Ask ${code(`@${from}`)} to hand it over, or write \`/token take\` first.`,
        );
      if (!note) throw misuse(token, `Add a note that tells ${to} what it is for.`);
      draft.add({ ...passing, to, note });
      const mayWrite = grantsAt(library, time).some(
        (grant) => grant.role === to && isInForce(grant) && isShared(grant.write ?? ""),
      );
      return paragraphs(
        `**${to}** now holds the token, and will be shown your note.`,
        !mayWrite && `To write, it also needs a grant: ${code(`/grant ${to} write ${SHARED} REASON`)}.`,
      );
    };
  },
};
