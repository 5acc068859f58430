import type { Program, Sight } from "./paths.ts";

export interface Confinement {
  program: Program;
  args: string[];
  sight: Sight;
  /** A temporary folder that holds `files`. */
  folder: string;
  files: string[];
}

/** A command line that runs a program in the sandbox. */
export interface Wrapped {
  run: string[];
  env: Record<string, string>;
  /** Files that are handed over open, as descriptors 3, 4 and so on. */
  handed?: string[];
  account?: { uid: number; gid: number };
}

/** One operating system's sandbox. */
export interface Mechanism {
  name: string;
  program: string;
  systemFolders: string[];
  ifMissing: string;
  ifBroken: string;
  wrap(sandbox: string, confinement: Confinement): Wrapped;
  /** Which limit the command with this process id has passed, in words. Null for none. */
  excess(pid: number, folder: string): Promise<string | null>;
}
