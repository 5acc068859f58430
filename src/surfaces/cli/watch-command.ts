import { resolve } from "node:path";
import type { Command } from "commander";
import { code } from "../../base/core/markdown-text.ts";
import type { Added } from "../../features/holdings/add.ts";
import type { Context } from "./context.ts";
import { addedText } from "./holdings-commands.ts";

export function watchCommand(program: Command, context: Context): void {
  const { terminal } = context;

  program
    .command("watch")
    .description("add whatever is put in a drop folder, which this machine remembers")
    .argument("[folder]")
    .option("--merge", "accept the files at once")
    .option("--once", "add what is there now, and end")
    .action((folder: string | undefined, options: { merge?: boolean; once?: boolean }) =>
      context.withSession(async (session) => {
        const { watch } = await import("../../features/holdings/watch.ts");
        const stop = new AbortController();
        const end = (): void => stop.abort();
        const batches: Added[] = [];
        const say = (text: string): void => (terminal.json ? terminal.progress(text) : terminal.print(text));
        process.once("SIGINT", end).once("SIGTERM", end);
        await watch(session, {
          ...options,
          folder: folder && resolve(context.cwd, folder),
          signal: stop.signal,
          onStart: (watched) =>
            say(
              `Watching ${code(watched)}. Its files are left as they are.${options.once ? "" : " Ctrl-C ends this."}`,
            ),
          onAdded(added) {
            batches.push(added);
            say(addedText(added));
          },
          onFailure: ({ message }) => terminal.warn(`${message} Carrel will try again in a minute.`),
        }).finally(() => process.off("SIGINT", end).off("SIGTERM", end));
        await terminal.result({ batches }, () => (batches.length === 0 ? "Nothing new was there." : ""));
      }),
    );
}
