import { z } from "zod";
import { agent } from "../../base/core/actor.ts";
import { timestamp } from "../../base/core/machine.ts";
import type { Tool } from "../../kernel/agents/calling/tool.ts";
import type { Worker } from "../../kernel/reconciler/worker.ts";
import { draftPath } from "../../kernel/record/paths.ts";
import type { Turn } from "../../kernel/record/rows.ts";
import { runUrgentCommands } from "../conversation/commands/urgent.ts";
import { DraftFolder } from "./grant-file.ts";
import { type Claimant, grantsInForce, permit } from "./grants.ts";
import { GrantTables } from "./record.ts";
import { isShared, withoutToken } from "./token/token.ts";

const Input = z.object({
  name: z.string().describe("The granted folder, a slash, and lower-case words joined by hyphens."),
  text: z.string().describe("The whole draft, in Markdown."),
});

export function claimantOf({ library }: Worker, { conversation }: Turn, role: string): Claimant {
  return { role, conversation, time: timestamp(library.machine.now()) };
}

export function writeDraftTool(worker: Worker, message: Turn): Tool {
  const { library } = worker;
  return {
    name: "write_draft",
    input: Input,
    offer({ role }) {
      const grants = grantsInForce(library, claimantOf(worker, message, role), "write");
      const folders = grants.filter(({ write = "" }) => !(isShared(write) && withoutToken(library, role)));
      if (folders.length === 0) return null;
      return `Saves a working draft in the library, with no review. Saving a name again adds a version. You may write under: ${folders.map(({ write }) => `${write}/`).join(", ")}`;
    },
    async run({ role }, input) {
      const asked = Input.safeParse(input).data;
      const name = DraftFolder.safeParse(asked?.name.replace(/\.md$/, "")).data;
      if (!asked || !name) return { refused: "A draft needs a text, and a name such as folder/some-words." };
      await runUrgentCommands(worker, "revoke");
      if (isShared(name)) await runUrgentCommands(worker, "token");
      const heading = {
        subject: `Write the draft ${name}`,
        actor: agent(role),
        reason: `A grant allows it, in answer to ${message.id}`,
      };
      // Asked inside the compare-and-swap, so that no write can follow a revocation or a hand-over on the record.
      return library.append(heading, (draft) => {
        const allowed = permit(library, claimantOf(worker, message, role), "write", ({ write }) =>
          name.startsWith(`${write}/`),
        );
        if ("refused" in allowed) return allowed;
        const refused = isShared(name) && withoutToken(library, role);
        if (refused) return { refused };
        const version = (draft.state.of(GrantTables).drafts.get(name)?.version ?? 0) + 1;
        const path = draftPath(name, version);
        const use = { grant: allowed.grant.name, turn: message.id };
        draft.add({ type: "draft.written", ...use, name, version, path });
        draft.attach({ path, content: Buffer.from(asked.text) });
        return { text: `Saved as version ${version} of ${name}.` };
      });
    },
  };
}
