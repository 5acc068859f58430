import { adopt } from "../../browser/dom.ts";
import { once } from "../../browser/forms.ts";
import { fetchPage } from "../../browser/server.ts";

/** A list that came by a link could record nothing, so it says now which new findings it shows. */
export function reportSeen(form: HTMLFormElement): Promise<void> {
  return once(form, async () =>
    adopt(await fetchPage(form.action, { method: "POST", body: new FormData(form) }), "badges"),
  );
}
