import type { World } from "./world.ts";

export interface Reply {
  status: number;
  headers?: Record<string, string>;
  /** Bytes go as they are, and anything else as JSON. */
  body?: unknown;
}

export interface Fault {
  /**
   * Matched against "POST /repos/ada/library/issues/1/comments" for an API request,
   * "PUSH ada/library refs/heads/record" for a push, and "FETCH ada/library" for the start of a fetch,
   * which goes on with "REFS ada/library" and "PACK ada/library". A later page of a list ends in " (a later page)", and a
   * GraphQL query is "QUERY".
   */
  on: RegExp;
  /**
   * - `before`: a 502, and nothing is done. `after`: it is done, and then a 502.
   * - `hang-up`: it is done, and the connection drops.
   * - `primary-limit`, `secondary-limit`: a 403 that asks for a wait of `seconds`.
   * - `expired-token`: the request's token dies for good.
   * - a function: runs first, and then the request goes on, which is how a test stages a race.
   * - `{ instead }`: gives the answer itself, and may call `serve` for the usual one.
   */
  how:
    | "before"
    | "after"
    | "hang-up"
    | "primary-limit"
    | "secondary-limit"
    | "expired-token"
    | (() => unknown)
    | { instead(serve: () => Promise<Reply>, label: string): Promise<Reply> };
  /** How many matches to let by first. None by default. */
  skip?: number;
  /** How many to strike. One by default. */
  times?: number;
  /** 30 by default. */
  seconds?: number;
  /** Only requests that carry this token match, so that one client of several can be struck. */
  token?: string;
  /** Runs once the fault has struck, while the client is still waiting for its answer. */
  afterwards?: (label: string) => unknown;
}

/** Matches every write: a push, or an API request that is no GET and asks for no token. */
export const ANY_WRITE = /^(?:PUSH |(?:POST|PATCH|PUT|DELETE) \/repos\/)/;

/** A status that stands for dropping the connection. */
export const HANG_UP = 0;

const BAD_GATEWAY: Reply = { status: 502, body: { message: "Server Error" } };

export class Faults {
  readonly #world: World;
  #armed: { fault: Fault; seen: number; struck: number }[] = [];

  constructor(world: World) {
    this.#world = world;
  }

  /** The result counts how often the fault has struck. */
  arm(fault: Fault): { readonly struck: number } {
    const armed = { fault, seen: 0, struck: 0 };
    this.#armed.push(armed);
    return armed;
  }

  clear(): void {
    this.#armed = [];
  }

  /** Answers a request by `serve`, unless a fault is due. */
  async around(label: string, token: string, serve: () => Promise<Reply>): Promise<Reply> {
    const matching = this.#armed.filter(
      ({ fault }) => label.search(fault.on) !== -1 && (fault.token ?? token) === token,
    );
    for (const armed of matching) armed.seen += 1;
    const due = matching.find(
      ({ fault, seen, struck }) => seen > (fault.skip ?? 0) && struck < (fault.times ?? 1),
    );
    if (due === undefined) return serve();
    due.struck += 1;
    const reply = await this.#strike(due.fault, label, token, serve);
    await due.fault.afterwards?.(label);
    return reply;
  }

  async #strike(
    { how, seconds = 30 }: Fault,
    label: string,
    token: string,
    serve: () => Promise<Reply>,
  ): Promise<Reply> {
    if (typeof how === "object") return how.instead(serve, label);
    switch (how) {
      case "before":
        return BAD_GATEWAY;
      case "after":
      case "hang-up":
        await serve();
        return how === "after" ? BAD_GATEWAY : { status: HANG_UP };
      case "primary-limit": {
        const reset = String(Math.floor(this.#world.clock.ms() / 1000) + seconds);
        const headers = { "x-ratelimit-remaining": "0", "x-ratelimit-reset": reset };
        return { status: 403, headers, body: { message: "API rate limit exceeded." } };
      }
      case "secondary-limit": {
        const headers = { "retry-after": String(seconds) };
        return { status: 403, headers, body: { message: "You have exceeded a secondary rate limit." } };
      }
      case "expired-token":
        this.#world.expire(token);
        return serve();
      default:
        await how();
        return serve();
    }
  }
}
