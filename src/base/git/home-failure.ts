import { CarrelError, HomeRefusal } from "../core/errors.ts";
import { gitFailure, quoteGit } from "./process.ts";

const REFUSED =
  /returned error: 40[13]|HTTP 40[13]|authentication failed|could not read (username|password)|permission (to .* )?denied|access denied|not (allowed|authorized|granted)|read.only/i;

const FAULT_HERE =
  /no space left on device|out of diskspace|quota exceeded|file too large|unable to update local ref|couldn't write|cannot lock ref|unknown option/i;

const NO_ANSWER = /unable to access|RPC failed|authentication failed|could not read username/i;

/** Whether a fetch failed on the way or on this machine, and not because the home lacks what was asked for. */
export function saysNothingOfTheCommit(stderr: string): boolean {
  return NO_ANSWER.test(stderr) || FAULT_HERE.test(stderr);
}

/** Git gives one exit code to every failure of a transfer, so only its words tell them apart. */
export function homeFailure(command: string, stderr: string): CarrelError {
  if (FAULT_HERE.test(stderr)) return gitFailure([command], stderr);
  return REFUSED.test(stderr) ? refusal(stderr) : unreachable(stderr);
}

export function refusal(stderr: string): CarrelError {
  return new HomeRefusal(
    `The library's home refused: ${quoteGit(stderr)}`,
    "Check that you are signed in to it with the right to write, and that no branch rule forbids this.",
  );
}

export function unreachable(stderr: string): CarrelError {
  return new CarrelError(
    "home-unreachable",
    `The library's home could not be reached: ${quoteGit(stderr)}`,
    'Check your connection and the address that "git remote -v" shows, then try again.',
  );
}
