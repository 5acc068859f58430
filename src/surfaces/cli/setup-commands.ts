import { type Command, InvalidArgumentError, Option } from "commander";
import { githubSite } from "../github-site.ts";
import { askAboutLookUps } from "./ask-look-ups.ts";
import { askSecret } from "./ask-secret.ts";
import type { Context } from "./context.ts";
import { wholeNumber } from "./numbers.ts";
import { doctorText, nextText, stepText, upgradeText } from "./setup-text.ts";

interface SetupFlags {
  app?: number;
  action?: boolean;
  dryRun?: boolean;
  sample?: boolean;
  replaceKey?: boolean;
  lookUps?: boolean;
}

function repositoryName(written: string): { owner: string; repo: string } {
  const [, owner, repo] = /^(\w[\w-]{0,38})\/(?!\.+$)([\w.-]{1,100}?)(?:\.git)?$/.exec(written) ?? [];
  if (owner && repo && !/^\.+$/.test(repo)) return { owner, repo };
  throw new InvalidArgumentError(
    "Give your GitHub name, a slash, and a name with no spaces, such as ada/my-library.",
  );
}

export function setupCommands(program: Command, context: Context): void {
  const { terminal, machine } = context;
  const github = program
    .command("github")
    .description("put the library on GitHub, or bring it up to date there");

  github
    .command("setup")
    .description("create or adopt a private repository, and make it the library's home; safe to repeat")
    .argument("<owner/repo>", "the repository", repositoryName)
    .option("--dry-run", "say what would be done, and change nothing")
    .option("--sample", "if a library is founded, begin it with the sample notes")
    .option("--look-ups", "if a library is founded, let it ask Crossref and arXiv about new files")
    .option("--no-look-ups", "leave look-ups off, without asking")
    .option("--replace-key", "store the model key even if the repository has one")
    .option("--app <id>", "for the GitHub App with this ID, in place of the Action", wholeNumber(1))
    .addOption(new Option("--action", "change back from an App to the Action").conflicts("app"))
    .action(async (name: { owner: string; repo: string }, flags: SetupFlags) => {
      const { setUpGitHub } = await import("../../features/hosting/setup/github.ts");
      const setup = await setUpGitHub({
        address: { ...githubSite(machine), ...name },
        folder: context.folder,
        machine,
        servedBy: flags.app ?? (flags.action ? "action" : null),
        dryRun: flags.dryRun === true,
        sample: flags.sample === true,
        replaceKey: flags.replaceKey === true,
        lookUps: flags.lookUps ?? (() => askAboutLookUps(terminal)),
        ask:
          terminal.streams.stdin.isTTY && !terminal.json
            ? (question) => askSecret(terminal.streams, question)
            : null,
        onStep: (step) => (terminal.json ? terminal.progress(step.message) : terminal.print(stepText(step))),
      });
      await terminal.result(setup, () => nextText(setup));
    });

  github
    .command("upgrade")
    .description("open a pull request with this copy of Carrel, its workflow and fresh issue forms")
    .option("--dry-run", "list the files that differ, and change nothing")
    .action((flags: { dryRun?: boolean }) =>
      context.withLibrary(async (library) => {
        const { upgrade } = await import("../../features/hosting/setup/upgrade.ts");
        const upgraded = await upgrade(library, { dryRun: flags.dryRun === true });
        await terminal.result(upgraded, () => upgradeText(upgraded));
      }),
    );

  program
    .command("doctor")
    .description("look for faults in this machine, the library and its forge, and say how to fix each")
    .action(async () => {
      const examined = await (await import("../../features/hosting/doctor/doctor.ts")).doctor(
        context.folder,
        machine,
      );
      if (!examined.ok) context.exitCode = 1;
      await terminal.result(examined, () => doctorText(examined));
    });
}
