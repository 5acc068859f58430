import { userInfo } from "node:os";
import type { Actor } from "../../base/core/actor.ts";
import type { Account, Forge, ForgeAddress, Permission } from "../../base/forge/forge.ts";
import type { Repository } from "../../base/git/repository.ts";

const PROOF: unique symbol = Symbol("administrator");

/** The right to decide. Only the two functions in this file can make one, and agents cannot import them. */
export interface Administrator {
  readonly actor: Actor;
  readonly [PROOF]: true;
}

/** Who is typing, by the name that she gave to git. */
export async function personAtKeyboard(repository: Repository): Promise<Actor> {
  const name = await repository.git(["config", "--default", "", "user.name"]);
  return { kind: "person", name: name || loginName(), id: null };
}

/** In a library with no forge, the person at the keyboard is the administrator. With one, the keyboard proves nothing. */
export function keyboardAdministrator(
  library: { forge: ForgeAddress | null },
  actor: Actor,
): Administrator | null {
  return library.forge === null && actor.kind === "person" ? { actor, [PROOF]: true } : null;
}

/** What the forge says that each account may do. It asks once for each, so make a new one for each run. */
export class Permissions {
  private readonly forge: Forge;
  private readonly known = new Map<string, Permission>();

  constructor(forge: Forge) {
    this.forge = forge;
  }

  actorOf(account: Account): Actor {
    return {
      kind: account.bot ? "code" : "person",
      name: account.login,
      id: `${this.forge.address.kind}:${account.id}`,
    };
  }

  async mayWrite(actor: Actor): Promise<boolean> {
    return ["admin", "write"].includes(await this.of(actor));
  }

  async administrator(actor: Actor): Promise<Administrator | null> {
    return (await this.of(actor)) === "admin" ? { actor, [PROOF]: true } : null;
  }

  /** A bot has no permission here whatever the forge gives it; nor has a name that did not come from the forge. */
  private async of(actor: Actor): Promise<Permission> {
    if (actor.kind !== "person" || !actor.id?.startsWith(`${this.forge.address.kind}:`)) return "none";
    const permission = this.known.get(actor.name) ?? (await this.forge.permission(actor.name));
    this.known.set(actor.name, permission);
    return permission;
  }
}

function loginName(): string {
  try {
    return userInfo().username;
  } catch {
    return "researcher";
  }
}
