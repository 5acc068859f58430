import type { LibraryView } from "../../kernel/library/view.ts";
import { edgeNumbers } from "../../kernel/operations/slash-command.ts";
import { edgesOf } from "../../kernel/proposals/contents.ts";
import type { Proposal } from "../../kernel/record/rows.ts";

/** For a merge that came before Carrel had taken a dropped edge off the branch. */
export function setAsideNotice(view: LibraryView, { number }: Proposal): string | null {
  const edges = edgesOf(view, view.state.items.where("proposal", number));
  const aside = edges.filter(({ hash }) => view.main.setAside.get(hash));
  if (aside.length === 0) return null;
  const [it, files] = aside.length === 1 ? ["it is", "Its file"] : ["they are", "Their files"];
  return `**You dropped ${edgeNumbers(aside)} before merging, so ${it} not on the map.** ${files} came to main with the merge, to no effect. You need do nothing.`;
}
