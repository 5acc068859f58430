import { readdir } from "node:fs/promises";
import { basename, dirname, resolve } from "node:path";
import { CarrelError } from "../../../base/core/errors.ts";
import { code } from "../../../base/core/markdown-text.ts";
import type { Contexts } from "../../../kernel/operations/operation.ts";
import type { Invocation } from "../../../kernel/operations/slash-command.ts";
import { longCommand } from "../../../kernel/reconciler/long-command.ts";
import type { Turn } from "../../../kernel/record/rows.ts";
import { attachedManuscript } from "./attached.ts";
import { type Checked, type Checker, checkerIn, checkManuscript } from "./check.ts";
import { draftManuscript, heldManuscript, manuscriptFrom } from "./read.ts";
import { reportText } from "./report.ts";
import type { Manuscript } from "./roles/citing-sentences.ts";

const COMMENT_BYTES = 50_000;

interface Asked {
  file?: string | undefined;
  draft?: string | undefined;
  work?: string | undefined;
  yes?: boolean | undefined;
}

export async function checkAtKeyboard(context: Contexts["session"], asked: Asked): Promise<Checked> {
  const { session, library, model, warn, tell, ask } = context;
  const { file, draft = "", work, yes = false } = asked;
  async function confirm(cost: string): Promise<boolean> {
    if (yes) warn(cost);
    if (yes || !ask) return yes;
    tell(`${cost}\n`);
    return /^y(?:es)?$/i.test((await ask("Go ahead? [y/N] ")).trim());
  }
  const checker = await checkerIn(session, model, { confirm, accept: "run the same command with `--yes`." });
  if (file !== undefined) return checkManuscript(checker, await fromDisk(context, file));
  return checkManuscript(
    checker,
    work === undefined ? draftManuscript(library, draft) : heldManuscript(library, work),
  );
}

async function fromDisk({ cwd, read }: Contexts["session"], file: string): Promise<Manuscript> {
  const bytes = await read(file);
  const folder = file === "-" ? cwd : dirname(resolve(cwd, file));
  const names = await readdir(folder).catch(() => []);
  return manuscriptFrom(file === "-" ? "input.md" : basename(file), bytes, {
    bibliographies: names.filter((name) => /\.bib$/i.test(name)).sort(),
    read: (name) =>
      read(resolve(folder, name)).catch((error: unknown) => {
        if (error instanceof CarrelError && error.code === "over-limit") throw error;
        return null;
      }),
  });
}

/** In a conversation, a file is one in the holdings, or is attached to the turn `attaching`. */
export async function checkInTurn(
  { worker, turn, conversation, argument }: Invocation,
  { file, work = file, draft = "", yes }: Record<string, string>,
  attaching?: Turn,
): Promise<string> {
  const { library } = worker;
  if (!attaching && work !== undefined && /^$|\]\(/.test(work))
    throw new CarrelError(
      "usage",
      "Name a file in the holdings or, on Gitea, attach one.",
      "Or upload it to `store/inbox/` and merge it, or run `carrel verify --file FILE` in a clone.",
    );
  const manuscript = attaching
    ? await attachedManuscript(worker, attaching)
    : work === undefined
      ? draftManuscript(library, draft)
      : heldManuscript(library, work);
  const checker: Checker = {
    ...longCommand(worker, turn, conversation, { keptTo: undefined }),
    confirm: async () => yes !== undefined,
    accept: code(attaching ? "/verify --yes" : `/verify ${argument} --yes`),
  };
  const checked = await checkManuscript(checker, manuscript);
  return checked.status === "estimated" ? checked.text : reportText(library, checked, COMMENT_BYTES);
}
