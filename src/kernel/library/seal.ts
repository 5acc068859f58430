import { z } from "zod";

export const SEALS = "seals/";

/** The mark on a format whose files are kept, and no longer read or added to. */
export const SealMark = z.object({ renderer: z.string(), successor: z.string(), proposal: z.int().min(1) });
export type SealMark = z.infer<typeof SealMark>;

/** SHA-256 by path. */
export type SealList = Map<string, string>;

export function sealPaths(renderer: string): { list: string; mark: string } {
  const folder = `${SEALS}${renderer.replaceAll("/", "-")}`;
  return { list: `${folder}/SHA256SUMS`, mark: `${folder}/SEALED.json` };
}

export function isSealList(path: string): boolean {
  return /^seals\/[^/]+\/SHA256SUMS$/.test(path);
}

/** As `sha256sum` writes it, so that a seal can be verified without Carrel. */
export function sealListFile(list: SealList): Buffer {
  const paths = [...list.keys()].sort();
  return Buffer.from(paths.map((path) => `${list.get(path)}  ${path}\n`).join(""));
}

/** A line of any other shape is passed over, which leaves its file unlisted. */
export function readSealList(text: string): SealList {
  return new Map(
    [...text.matchAll(/^([0-9a-f]{64}) {2}(.+)$/gm)].map(([, hash = "", path = ""]) => [path, hash]),
  );
}
