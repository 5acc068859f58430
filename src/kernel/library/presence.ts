import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { cacheFolder, type Machine } from "../../base/core/machine.ts";
import { isAbandoned, tryLock, unlock } from "../../base/git/pid-lock.ts";

/** Lets other processes on this machine tell that this one has died, so that they need not wait for what it reserved or claimed. */
export class Presence {
  readonly id = randomUUID();
  private readonly folder: string;

  constructor(machine: Machine) {
    this.folder = join(cacheFolder(machine), "running");
  }

  announce(): void {
    tryLock(join(this.folder, this.id));
  }

  withdraw(): void {
    unlock(join(this.folder, this.id));
  }

  /** False for one that ran on another machine, since that cannot be known. */
  hasDied(id: string): boolean {
    return /^[\w-]+$/.test(id) && isAbandoned(join(this.folder, id));
  }
}
