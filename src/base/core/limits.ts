const MIB = 1024 * 1024;

/** The stated limits. Past one, Carrel refuses quickly, names it, and loses nothing. */
export const LIMITS = {
  messageBytes: MIB,
  fileBytes: 200 * MIB,
  /** A larger master goes to Git LFS. */
  plainGitBytes: 25 * 1024 * 1024,
  filePages: 5000,
  catalogueBytes: 64 * MIB,
  catalogueEntries: 20_000,
  governanceBytes: 4 * MIB,
  toolRounds: 8,
  picturesPerTurn: 6,
  pictureBytes: MIB,
  attachedPictureBytes: 20 * MIB,
  filesPerPost: 10,
  edgesPerTurn: 3,
  edgesPerProposal: 20,
  edgeNameBytes: 160,
} as const;

export function inMib(bytes: number): string {
  return `${Number((bytes / MIB).toFixed(1))} MiB`;
}
