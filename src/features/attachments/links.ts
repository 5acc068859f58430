import { turnWords } from "../../kernel/disclosure/withdrawn.ts";
import type { LibraryView } from "../../kernel/library/view.ts";
import type { Turn } from "../../kernel/record/rows.ts";

/** A file that a post says is attached to it. Only the forge can say whether it is. */
export interface Attached {
  id: string;
  name: string;
  isPicture: boolean;
}

const UUID = "[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}";
/** Gitea's addresses, GitHub's for pictures, and GitHub's for other files. */
const ADDRESS = new RegExp(
  `(?:^|/)(?:(?:attachments|user-attachments/assets)/(${UUID})$|user-attachments/files/(\\d+)/[^/]+$)`,
);
const LINK = /(!?)\[((?:\\.|[^\]\\\n]){0,500})\]\(([^\s()]{1,2000})\)|<img\s[^<>]{1,2000}>/g;
const PICTURE = /\.(?:png|jpe?g|gif|webp|avif|heic|svg)$/i;
/** What is quoted, set as code or commented out is spoken of, and not sent. */
const NOT_SENT = /^ {0,3}>.*$|^```[\s\S]*?^```|`[^`\n]+`|<!--[\s\S]*?-->/gm;

/** `web` is the forge's own address. A link to any other site is only a link. */
export function attachedIn(text: string, web: string): Attached[] {
  const found = new Map<string, Attached>();
  for (const [whole, bang, label, target] of text.replace(NOT_SENT, "").matchAll(LINK)) {
    const attribute = (name: string): string => new RegExp(`\\s${name}="([^"]*)"`).exec(whole)?.[1] ?? "";
    const url = target ?? attribute("src");
    const [, uuid, number] = ADDRESS.exec(url) ?? [];
    const isHere = url.startsWith(`${web}/`) || (uuid !== undefined && !url.includes("//"));
    const id = uuid ?? number;
    if (!id || !isHere || found.has(id)) continue;
    const name = (label ?? attribute("alt")).replace(/\\(.)/g, "$1").trim() || "attachment";
    found.set(id, { id, name, isPicture: bang !== "" || PICTURE.test(name) });
  }
  return [...found.values()];
}

/** Nothing is attached to words that were not written on a forge. */
export function attachedTo({ state, forge }: LibraryView, turn: Turn): Attached[] {
  return forge && turn.alias ? attachedIn(turnWords(state, turn), forge.web) : [];
}

export function filesAttachedTo(view: LibraryView, turn: Turn): Attached[] {
  return attachedTo(view, turn).filter(({ isPicture }) => !isPicture);
}
