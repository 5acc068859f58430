import type { Context, Hono } from "hono";
import { z } from "zod";
import { heldWork } from "../../../features/catalogue/dossier.ts";
import { addNote, correctFields, retractWork, setTag } from "../../../features/catalogue/editing.ts";
import { asCorrection, fieldsOf } from "../../../features/catalogue/fields.ts";
import { disclosed } from "../../../kernel/disclosure/disclose.ts";
import { isPersonalText, UNNAMED } from "../../../kernel/disclosure/personal.ts";
import type { Session } from "../../../kernel/operations/session.ts";
import { workUrl } from "../layout.ts";
import { blaming, formOf, Mistake, type Workbench, writing } from "../requests.ts";

const NOTE_CHARACTERS = 100_000;

const Reason = z.string().trim().max(500, "Keep the reason to 500 characters.");
const Correction = z
  .object({ reason: Reason.default("") })
  .catchall(z.string().max(20_000, "Keep it to 20,000 characters."));
const Tag = z.object({ tag: z.string().trim().min(1, "Type a tag.") });
const Retraction = z.object({ reason: Reason.min(1, "Say why. The reason is shown wherever the work is.") });
const Note = z.object({
  note: z
    .string()
    .max(NOTE_CHARACTERS, "That is too long for a note. Add it as a file.")
    .regex(/[\p{L}\p{N}]/u, "Write the note first.")
    .transform((text) => text.replace(/\r\n?/g, "\n")),
  replaces: z.string().optional(),
});

export type Act = "correct" | "tag" | "untag" | "note" | "retract";

export function workActions(app: Hono, bench: Workbench): void {
  const on = <Fields>(
    act: Act,
    shape: z.ZodType<Fields>,
    work: (session: Session, id: string, fields: Fields) => Promise<number | null>,
  ): void => {
    app.post(`/works/:id/${act}`, async (context: Context) => {
      const id = context.req.param("id") ?? "";
      const fields = await formOf(context.req, shape);
      const waiting = await writing(bench, (session) => {
        heldWork(session.library, id);
        return work(session, id, fields);
      });
      return context.redirect(`${workUrl(id)}?done=${act}${waiting ? `&proposal=${waiting}` : ""}`, 303);
    });
  };

  on("correct", Correction, (session, id, form) => {
    // Only what she changed is sent on, so a form that was left open undoes no other correction.
    const values = fieldsOf(heldWork(session.library, id)).flatMap(({ name, value: held, isCorrectable }) => {
      const [typed, was] = [form[name], form[`was:${name}`]];
      if (typed === undefined || !isCorrectable) return [];
      const value = asCorrection(name, typed);
      if (was !== undefined && value === asCorrection(name, was)) return [];
      // Words that the form veils must not be saved in the place of hers.
      if (value === asCorrection(name, disclosed(session.library, held)))
        return [[name, asCorrection(name, held)]];
      if (value.includes(UNNAMED) && !held.includes(UNNAMED) && isPersonalText(session.library, held))
        throw new Mistake(
          name,
          `“${UNNAMED}” stands for words that are not shown here. Write it without that.`,
        );
      return [[name, value]];
    });
    return correctFields(session, id, Object.fromEntries(values), form.reason, blaming);
  });
  on("tag", Tag, (session, id, { tag }) => blaming("tag", () => setTag(session, [id], tag, false)));
  on("untag", Tag, (session, id, { tag }) => setTag(session, [id], tag, true));
  on("note", Note, (session, id, { note, replaces }) =>
    blaming("note", () => addNote(session, id, note, replaces)),
  );
  on("retract", Retraction, (session, id, { reason }) => retractWork(session, id, reason));
}
