import { LIMITS } from "../../base/core/limits.ts";
import { type Picture, pictureOf } from "../../base/core/picture.ts";
import { count } from "../../base/core/words.ts";
import { type Part, takesPictures } from "../../kernel/agents/calling/cast.ts";
import type { AgentContext } from "../../kernel/agents/calling/task.ts";
import type { Worker } from "../../kernel/reconciler/worker.ts";
import type { Turn } from "../../kernel/record/rows.ts";
import { asPage, isPngWithin } from "./as-page.ts";
import { download } from "./download.ts";
import { attachedTo } from "./links.ts";

const LONGEST_SIDE = 2000;

/** The pictures of a message that a role can be shown, and how many it cannot. She is told of both. */
export async function attachedPictures(
  worker: Worker,
  { caller, view }: AgentContext,
  part: Part,
  message: Turn,
): Promise<{ pictures: Picture[]; unseen: number }> {
  const attached = attachedTo(worker.library, message).filter(({ isPicture }) => isPicture);
  const canSee = part.contract.answers === "prose" && takesPictures(view.main.rules, part);
  const pictures: Picture[] = [];
  for (const [place, link] of attached.entries()) {
    const file = !canSee
      ? { problem: `The ${part.role}, as it is played here, takes no pictures. Describe it in words.` }
      : place >= LIMITS.picturesPerTurn
        ? { problem: `The limit is ${LIMITS.picturesPerTurn} in a message.` }
        : await download(worker, message, link, LIMITS.attachedPictureBytes);
    const made = "problem" in file ? file : await pictureFrom(file.bytes);
    if ("problem" in made) caller.tell(`The attached picture “${link.name}” was not shown. ${made.problem}`);
    else pictures.push(made);
  }
  if (pictures.length > 0)
    caller.tell(
      `The ${part.role} was given ${count(pictures.length, "attached picture")}, for this reply only. The verifier reads only text, so check what is said of a picture yourself.`,
    );
  return { pictures, unseen: attached.length - pictures.length };
}

/** A file as a PNG that is small enough for a model. */
export async function pictureFrom(bytes: Buffer): Promise<Picture | { problem: string }> {
  const page = asPage(bytes);
  if (!page)
    return {
      problem: "Carrel reads JPEG files, and PNG files that are not interlaced. Save it as one of those.",
    };
  if (bytes.length <= LIMITS.pictureBytes && isPngWithin(bytes, LONGEST_SIDE)) return pictureOf(bytes);
  const { drawPage } = await import("../holdings/extract/extract.ts");
  const drawn = await drawPage({ bytes: page, sheet: 1 });
  return "png" in drawn ? pictureOf(drawn.png) : { problem: `It could not be drawn: ${drawn.problem}.` };
}
