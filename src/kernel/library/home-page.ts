import { fileUrl, homeUrl } from "../../base/forge/address.ts";
import type { ForgeAddress } from "../../base/forge/forge.ts";
import { PAGES_BRANCH } from "../../base/git/home.ts";
import type { FileWrite } from "../../base/git/repository.ts";
import type { Library } from "./library.ts";

export const HOME_PATH = "README.md";
export const CATALOGUE_PAGE = "catalogue";
export const MAP_PAGE = "map";

/** The part of the home that depends on where the library is kept. */
const DIRECTIONS = /(?<=^<!-- carrel:directions.*-->\r?\n)[\s\S]*?(?=^<!-- carrel:end -->)/m;

export function directionsIn(home: string): string | null {
  return DIRECTIONS.exec(home)?.[0] ?? null;
}

/** A home from which she has removed that part is left as it is. */
export function withDirections(home: string, directions: string): string {
  return home.replace(DIRECTIONS, () => directions.replace(/\r?\n/g, home.includes("\r\n") ? "\r\n" : "\n"));
}

export function pageUrl(address: ForgeAddress, page: string): string {
  return fileUrl(address, PAGES_BRANCH, `${page}.md`);
}

/** The links are whole addresses, since no relative one leads to the issues on both forges. There is no figure, so it never goes stale. */
export function directionsFor(address: ForgeAddress): string {
  const home = homeUrl(address);
  const [ask, upload] =
    address.kind === "gitea" ? ["issues/new", "_upload"] : ["issues/new/choose", "upload"];
  return `
- **[Ask a question](${home}/${ask})** in a new issue.
  Carrel replies there, with citations. Write \`/help\` for its commands.
- **[Add a paper](${home}/${upload}/main/store/inbox)** by uploading it to \`store/inbox/\`.
  Carrel reads it, and proposes its place in the catalogue.
- **[Review what waits for you](${home}/pulls).**
  Each proposal is a pull request. Merge it to accept it, or close it to refuse it.

## Look around

- [The dashboard](${home}/issues), pinned above your conversations, lists what waits and what looks wrong.
- [The catalogue](${pageUrl(address, CATALOGUE_PAGE)}) lists your sources, each with its text.
- [The map](${pageUrl(address, MAP_PAGE)}) has your conclusions, in words and as a picture.

`;
}

/** What `main` needs for its home to lead to this forge. Empty when it does already. */
export async function homeChanges(
  { repository, home }: Library,
  address: ForgeAddress,
): Promise<FileWrite[]> {
  const text = (await repository.read(home.tip("main") ?? "", HOME_PATH))?.toString() ?? "";
  const fitted = withDirections(text, directionsFor(address));
  return fitted === text ? [] : [{ path: HOME_PATH, content: Buffer.from(fitted) }];
}
