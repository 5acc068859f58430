import type { Display, Forge } from "../../base/forge/forge.ts";
import type { LibraryView } from "../library/view.ts";
import { disclosed } from "./disclose.ts";

/** A forge to which no personal name is sent. The exception is a turn, which is shown where it was asked for. */
export function disclosingForge(view: LibraryView, forge: Forge): Forge {
  const shown = (display: Display): Display =>
    display.marker.startsWith("turn:") ? display : { ...display, text: disclosed(view, display.text) };
  const changed = ({ title, display, open }: Parameters<Forge["editPull"]>[1]): object => ({
    title: disclosed(view, title),
    display: display && shown(display),
    open,
  });
  return {
    ...forge,
    shows: (body, display) => forge.shows(body, shown(display)),
    createComment: (thread, display) => forge.createComment(thread, shown(display)),
    editComment: (id, display) => forge.editComment(id, shown(display)),
    createIssue: (title, display, labels) =>
      forge.createIssue(disclosed(view, title), shown(display), labels),
    editIssue: (number, change) => forge.editIssue(number, changed(change)),
    createPull: (branch, title, display) => forge.createPull(branch, disclosed(view, title), shown(display)),
    editPull: (number, change) => forge.editPull(number, changed(change)),
  };
}
