import { mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { CarrelError, systemCode, withDiskAdvice } from "../core/errors.ts";

export const LOCK_TIMEOUT_MS = 300_000;

/** A holder writes its process id into the lock at once, so one that stays blank was left by a dead process. */
const UNSIGNED_MS = 5_000;

/** A holder on another machine or in another container can be judged only by the lock's age. */
const FOREIGN_MS = 120_000;

const HOST = hostname();
const SIGNATURE = `${process.pid}\n${processStatus(process.pid)?.startTicks ?? ""}\n${HOST}\n`;

/** Takes the lock if it is free or its holder is dead. Makes its folder if need be. */
export function tryLock(file: string): boolean {
  if (create(file)) return true;
  if (!isAbandoned(file)) return false;
  // Of two processes that both saw a dead holder, the slower must not remove the faster one's new lock.
  const takeover = `${file}.takeover`;
  if (!tryLock(takeover)) return false;
  try {
    if (isAbandoned(file)) unlock(file);
    return create(file);
  } finally {
    unlock(takeover);
  }
}

export function unlock(file: string): void {
  rmSync(file, { force: true });
}

export async function withLock<T>(file: string, work: () => Promise<T>): Promise<T> {
  const deadline = Date.now() + LOCK_TIMEOUT_MS;
  while (!tryLock(file)) {
    if (Date.now() > deadline) throw stillLocked(file);
    await sleep(5 + Math.random() * 20);
  }
  try {
    return await work();
  } finally {
    unlock(file);
  }
}

export function stillLocked(file: string): CarrelError {
  return new CarrelError(
    "busy",
    `Another program is still using this library (it holds ${file}).`,
    "Let it finish or close it, then try again.",
  );
}

/** What Linux says of a process; null elsewhere, or if there is no such process. */
export function processStatus(pid: number): { name: string; ended: boolean; startTicks: string } | null {
  try {
    const status = readFileSync(`/proc/${pid}/stat`, "utf8");
    const nameEnd = status.lastIndexOf(")");
    const fields = status.slice(nameEnd + 2).split(" ");
    return {
      name: status.slice(status.indexOf("(") + 1, nameEnd),
      ended: fields[0] === "Z",
      startTicks: fields[19] ?? "",
    };
  } catch {
    return null;
  }
}

function create(file: string): boolean {
  try {
    writeFileSync(file, SIGNATURE, { flag: "wx" });
    return true;
  } catch (error) {
    if (systemCode(error) === "EEXIST") return false;
    // On a full disk the file is made and stays blank, which would keep everyone waiting.
    if (error instanceof Error && "syscall" in error && error.syscall === "write") unlock(file);
    if (systemCode(error) !== "ENOENT") throw withDiskAdvice(error);
    mkdirSync(dirname(file), { recursive: true });
    return create(file);
  }
}

/** Whether the lock is there, and its holder dead. */
export function isAbandoned(file: string): boolean {
  try {
    const signature = readFileSync(file, "utf8");
    const [, pid, startTicks = "", host] = /^([1-9]\d*)\n(\d*)\n(.*)\n$/.exec(signature) ?? [];
    if (host !== HOST) return Date.now() - statSync(file).mtimeMs > (pid ? FOREIGN_MS : UNSIGNED_MS);
    // The holder may have let go and ended since the first reading, and the lock be another's by now.
    return !isRunning(Number(pid), startTicks) && readFileSync(file, "utf8") === signature;
  } catch (error) {
    if (systemCode(error) === "ENOENT") return false;
    throw error;
  }
}

/** Process ids are reused, above all in a restarted container, so the start time must match too. */
function isRunning(pid: number, startTicks: string): boolean {
  const status = processStatus(pid);
  if (status) return !status.ended && (startTicks === "" || status.startTicks === startTicks);
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return systemCode(error) === "EPERM";
  }
}
