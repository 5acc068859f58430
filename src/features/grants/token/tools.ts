import { z } from "zod";
import { agent } from "../../../base/core/actor.ts";
import { hyphenated } from "../../../base/core/words.ts";
import type { Tool } from "../../../kernel/agents/calling/tool.ts";
import { legible } from "../../../kernel/disclosure/reading.ts";
import type { Worker } from "../../../kernel/reconciler/worker.ts";
import { RECORD_BRANCH } from "../../../kernel/record/paths.ts";
import type { Turn } from "../../../kernel/record/rows.ts";
import { runUrgentCommands } from "../../conversation/commands/urgent.ts";
import { GrantTables } from "../record.ts";
import { individualsOf, SHARED, withoutToken } from "./token.ts";

const NOTE_CHARACTERS = 2000;

const HandOver = z.strictObject({
  to: z.string().describe("The individual who is to have it."),
  note: z.string().describe("What you did, what is unfinished, and what they should know before they begin."),
});

export function handOverTool(worker: Worker, message: Turn): Tool {
  const { library } = worker;
  return {
    name: "hand_over_token",
    input: HandOver,
    offer({ role }) {
      const others = individualsOf(library).filter((other) => other !== role);
      if (withoutToken(library, role) || others.length === 0) return null;
      return `Passes the token for shared drafts to another individual, with a note. You can then work on them no more, so save your work first. The individuals: ${others.join(", ")}.`;
    },
    async run({ role }, input) {
      const asked = HandOver.safeParse(input).data;
      const [to, note] = [hyphenated(asked?.to ?? ""), asked?.note.trim() ?? ""];
      await runUrgentCommands(worker, "token");
      const heading = {
        subject: "Hand over the token",
        actor: agent(role),
        reason: `Its holder chose to, in answer to ${message.id}`,
      };
      // Asked inside the compare-and-swap, so that one token cannot be handed to two.
      return library.append(heading, (draft) => {
        const refused = withoutToken(library, role);
        if (refused) return { refused };
        if (to === role || !individualsOf(library).includes(to))
          return { refused: "The token passes only to another individual." };
        if (!note || note.length > NOTE_CHARACTERS)
          return { text: `You still hold it. Give a note, of at most ${NOTE_CHARACTERS} characters.` };
        draft.add({ type: "token.passed", from: role, to, note, turn: message.id });
        return { text: `The token is now with ${to}.` };
      });
    },
  };
}

const Named = z.strictObject({ name: z.string().describe("The draft's whole name.") });

/** Whoever takes over must be able to read what the last holder left. */
export function readSharedDraftTool({ library }: Worker): Tool {
  const drafts = (): { name: string; version: number; path: string }[] =>
    library.state.of(GrantTables).drafts.startingWith(`${SHARED}/`);
  return {
    name: "read_shared_draft",
    input: Named,
    offer({ role }) {
      if (withoutToken(library, role)) return null;
      const names = drafts().map(({ name }) => name);
      return names.length > 0 ? `Shows the latest version of a shared draft: ${names.join(", ")}.` : null;
    },
    async run({ role }, input) {
      const refused = withoutToken(library, role);
      if (refused) return { refused };
      const wanted = Named.safeParse(input).data?.name.replace(/\.md$/, "");
      const draft = drafts().find(({ name }) => name === wanted);
      const bytes =
        draft && (await library.repository.read(library.home.tip(RECORD_BRANCH) ?? "", draft.path));
      if (!draft || !bytes) return { text: "There is no such shared draft." };
      return { text: `Version ${draft.version} of ${draft.name}:\n\n${legible(bytes.toString())}` };
    },
  };
}
