const MIB = 1024 * 1024;

/** The stated limits. Past one, Carrel refuses quickly, names it, and loses nothing. */
export const LIMITS = {
  messageBytes: MIB,
  fileBytes: 200 * MIB,
  /** A larger master goes to Git LFS. */
  plainGitBytes: 25 * 1024 * 1024,
  filePages: 5000,
  catalogueBytes: 256 * MIB,
  catalogueEntries: 100_000,
  /** One entry's description, without its notes. */
  entryBytes: 2 * MIB,
  /** What is read in one piece, from a file or a pipe: a little under the longest text that Node can hold. */
  wholeFileBytes: 500 * MIB,
  manuscriptBytes: 4 * MIB,
  styleBytes: 4 * MIB,
  governanceBytes: 4 * MIB,
  toolRounds: 8,
  picturesPerTurn: 6,
  pictureBytes: MIB,
  attachedPictureBytes: 20 * MIB,
  filesPerPost: 10,
  downloadBytes: 100 * MIB,
  downloadMs: 120_000,
  edgesPerTurn: 3,
  edgesPerProposal: 20,
  edgeNameBytes: 160,
} as const;

export function inMib(bytes: number): string {
  return `${Number((bytes / MIB).toFixed(1))} MiB`;
}
