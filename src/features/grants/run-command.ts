import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { agent } from "../../base/core/actor.ts";
import { secretsOf } from "../../base/core/machine.ts";
import { redact } from "../../base/core/secrets.ts";
import { blobOf } from "../../kernel/agents/calling/context.ts";
import type { Tool } from "../../kernel/agents/calling/tool.ts";
import { legible } from "../../kernel/disclosure/reading.ts";
import type { Library } from "../../kernel/library/library.ts";
import type { Worker } from "../../kernel/reconciler/worker.ts";
import { RECORD_BRANCH } from "../../kernel/record/paths.ts";
import type { Turn } from "../../kernel/record/rows.ts";
import { runUrgentCommands } from "../conversation/commands/urgent.ts";
import { describeEnding } from "./actions.ts";
import type { GrantedCommand } from "./grant-file.ts";
import { type Claimant, grantsInForce, permit } from "./grants.ts";
import { type Ending, GrantTables } from "./record.ts";
import { sandboxFor } from "./sandbox.ts";
import { claimantOf } from "./write-draft.ts";

/** How often a running command's grant is looked at again. On a forge each look costs requests. */
const LOOK_AGAIN_MS = { local: 500, bot: 3000 };

const Input = z.strictObject({ name: z.string().describe("The name of one of the granted commands.") });

export function runCommandTool(worker: Worker, message: Turn): Tool {
  const { library } = worker;
  return {
    name: "run_command",
    input: Input,
    offer({ role }) {
      const grants = grantsInForce(library, claimantOf(worker, message, role), "execute");
      const commands = grants.flatMap(({ execute = {} }) => Object.entries(execute));
      if (commands.length === 0) return null;
      return `Runs one fixed command, with no network, in a folder that holds your latest drafts as NAME.md, and returns what it prints. The commands: ${commands.map(([name, { run }]) => `${name} (${run.join(" ")})`).join("; ")}`;
    },
    async run({ role }, input) {
      const command = Input.safeParse(input).data?.name;
      if (command === undefined)
        return { refused: "A command is chosen by its name alone, and takes no arguments." };
      const claimant = (): Claimant => claimantOf(worker, message, role);
      const heading = { actor: agent(role), reason: `A grant allows it, in answer to ${message.id}` };

      await runUrgentCommands(worker, "revoke");
      const started = await library.append({ subject: "Start a granted command", ...heading }, (draft) => {
        const allowed = permit(library, claimant(), "execute", ({ execute = {} }) =>
          Object.hasOwn(execute, command),
        );
        if ("refused" in allowed) return allowed;
        const use = { grant: allowed.grant.name, turn: message.id, command };
        const granted = allowed.grant.execute?.[command];
        if (!granted) return { refused: "That is outside what was granted." };
        draft.add({ type: "command.started", ...use, run: granted.run });
        return { use, granted };
      });
      if ("refused" in started) return started;

      const holds = (): boolean =>
        grantsInForce(library, claimant(), "execute").some(({ name }) => name === started.use.grant);
      const { output, ...ended } = await runWhile(worker, started.granted, claimant(), holds);
      const printed = redact(output, secretsOf(library.machine));
      const blob = blobOf(printed);
      await library.append({ subject: `Record the output of ${command}`, ...heading }, (draft) => {
        draft.add({ type: "command.ended", ...started.use, ...ended, output: blob.id });
        draft.attach(blob);
      });
      if (ended.ending === "failed" && ended.why) return { text: `The command was not run. ${ended.why}` };
      const shown = ended.ending === "revoked" ? "" : ` It printed:\n\n${legible(printed)}`;
      return { text: `The command ${describeEnding(ended)}.${shown}` };
    },
  };
}

async function runWhile(
  worker: Worker,
  { run, seconds }: GrantedCommand,
  claimant: Claimant,
  holds: () => boolean,
): Promise<{ ending: Ending; code: number | null; output: string; why?: string }> {
  let sandbox = await sandboxFor(worker.library);
  if ("problem" in sandbox && worker.library.machine.installSandbox) {
    await worker.library.machine.installSandbox();
    await runUrgentCommands(worker, "revoke");
    sandbox = await sandboxFor(worker.library);
  }
  if ("problem" in sandbox)
    return { ending: "failed", code: null, output: "", why: `${sandbox.problem} ${sandbox.remedy}` };
  if (!holds()) return { ending: "revoked", code: null, output: "" };

  const files = await draftsOf(worker.library, claimant);
  const stop = new AbortController();
  const end = (ending: Ending): void => stop.abort(ending);
  const limit = setTimeout(end, seconds * 1000, "timed-out");
  const signal = worker.signal ? AbortSignal.any([stop.signal, worker.signal]) : stop.signal;
  const watching = (async () => {
    while (holds()) {
      await sleep(LOOK_AGAIN_MS[worker.role], undefined, { signal });
      await runUrgentCommands(worker, "revoke");
    }
    end("revoked");
    // A command does not run on while Carrel cannot tell whether its grant stands.
  })().catch(() => end("stopped"));

  const { started, excess, ...outcome } = await sandbox.run({ run, files, signal }).finally(() => {
    end(worker.signal?.aborted ? "stopped" : "exited");
    clearTimeout(limit);
  });
  await watching;
  if (excess) return { ...outcome, ending: "stopped", why: excess };
  return { ...outcome, ending: started ? (stop.signal.reason as Ending) : "failed" };
}

async function draftsOf(library: Library, claimant: Claimant): Promise<{ path: string; content: Buffer }[]> {
  const { state, home, repository } = library;
  const folders = grantsInForce(library, claimant, "write");
  const drafts = folders.flatMap(({ write }) => state.of(GrantTables).drafts.startingWith(`${write}/`));
  return Promise.all(
    drafts.map(async ({ name, path }) => ({
      path: `${name}.md`,
      content: (await repository.read(home.tip(RECORD_BRANCH) ?? "", path)) ?? Buffer.alloc(0),
    })),
  );
}
