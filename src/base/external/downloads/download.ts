import { once } from "node:events";
import { isIP } from "node:net";
import ipaddr from "ipaddr.js";
import { systemCode } from "../../core/errors.ts";
import { inMib } from "../../core/limits.ts";
import type { Network } from "../../core/machine.ts";
import { readUpTo } from "../look-ups/service.ts";

const MOST_REDIRECTS = 8;
const REDIRECTS = [301, 302, 303, 307, 308];
const GLOBAL_IPV6 = ipaddr.parseCIDR("2000::/3");

export interface Terms {
  network: Network;
  mostBytes: number;
  timeMs: number;
  /** Ends it early. */
  signal?: AbortSignal | undefined;
  /** The origin of a server that the machine's owner named in place of a service. It alone may be private. */
  mirror?: string | undefined;
}

/** `url` is where the last redirect led. `problem` follows the site's name in a sentence. */
export type Download = { url: URL; bytes: Buffer } | { problem: string };

/** Whether an IP address is on the public internet. One that wraps an IPv4 address in an IPv6 one never counts. */
export function isPublic(address: string): boolean {
  if (isIP(address) === 0 || !ipaddr.isValid(address)) return false;
  const parsed = ipaddr.parse(address);
  return parsed.range() === "unicast" && (parsed.kind() === "ipv4" || parsed.match(GLOBAL_IPV6));
}

/**
 * The bytes at a web address, or why they cannot be had. Never rejects. A link can come from anyone, and Carrel may
 * run inside a private network, so each step of the way is checked before anything connects.
 */
export async function download(address: string, terms: Terms): Promise<Download> {
  const stop = new AbortController();
  const end = (): void => stop.abort();
  const timer = setTimeout(end, terms.timeMs);
  terms.signal?.addEventListener("abort", end);
  const cutShort = (): Download => ({
    problem: terms.signal?.aborted
      ? "was left, as time ran out"
      : `took more than ${terms.timeMs / 1000} seconds`,
  });
  try {
    if (terms.signal?.aborted) return cutShort();
    // A name look-up cannot be aborted, so it is left behind.
    return await Promise.race([
      follow(address, terms, stop.signal),
      once(stop.signal, "abort").then(cutShort),
    ]);
  } catch (error) {
    return stop.signal.aborted
      ? cutShort()
      : { problem: `could not be read (${systemCode(error) ?? "no answer"})` };
  } finally {
    clearTimeout(timer);
    terms.signal?.removeEventListener("abort", end);
    end();
  }
}

async function follow(address: string, terms: Terms, signal: AbortSignal): Promise<Download> {
  const { network, mostBytes, mirror } = terms;
  let [next, from]: [string, string | undefined] = [address, undefined];
  for (let redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
    const is = redirects === 0 ? "is" : "leads to";
    const url: URL | null = URL.canParse(next, from) ? new URL(next, from) : null;
    if (!url || !/^https?:$/.test(url.protocol)) return { problem: `${is} no http or https address` };
    if (url.username || url.password)
      return { problem: `${is} an address with a name or password in it, which Carrel does not send` };
    const host = url.hostname.replace(/^\[|\]$/g, "");
    const addresses = (isIP(host) ? [host] : await network.resolve(host)).filter(
      (one) => url.origin === mirror || isPublic(one),
    );
    if (addresses.length === 0) return { problem: `${is} a private or local address, which Carrel refuses` };
    signal.throwIfAborted();
    const response = await network.get(url, addresses, signal);
    const { statusCode = 0, headers } = response;
    try {
      if (REDIRECTS.includes(statusCode) && headers.location) {
        [next, from] = [headers.location, url.href];
        continue;
      }
      if (statusCode !== 200) return { problem: `${refusalOf(statusCode)} (HTTP ${statusCode})` };
      const bytes =
        Number(headers["content-length"]) > mostBytes ? null : await readUpTo(response, mostBytes);
      return bytes ? { url, bytes } : { problem: `sends more than the limit of ${inMib(mostBytes)}` };
    } finally {
      response.destroy();
    }
  }
  return { problem: `redirects more than ${MOST_REDIRECTS} times` };
}

function refusalOf(status: number): string {
  if ([401, 402, 403].includes(status)) return "wants a log-in or a browser";
  if ([404, 410].includes(status)) return "has no such page";
  return status === 429 ? "asks Carrel to come back later" : "gave no file";
}
