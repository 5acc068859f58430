import { lookup } from "node:dns/promises";
import { get as getHttp } from "node:http";
import { get as getHttps } from "node:https";
import { isIP, type LookupFunction } from "node:net";
import type { Network } from "../../core/machine.ts";
import { USER_AGENT } from "../look-ups/service.ts";

/** All that a site is sent besides the address: no cookie, no key, and no word of where the link was found. */
const HEADERS = {
  "user-agent": USER_AGENT,
  accept: "application/pdf, */*;q=0.8",
  "accept-encoding": "identity",
};

export const REAL_NETWORK: Network = {
  resolve: async (host) => (await lookup(host, { all: true })).map(({ address }) => address),
  get: (url, addresses, signal) =>
    new Promise((resolve, reject) => {
      const options = { headers: HEADERS, agent: false, lookup: pinnedTo(addresses), signal };
      (url.protocol === "https:" ? getHttps : getHttp)(url, options, resolve).on("error", reject);
    }),
};

/** A name server that was asked a second time could give a private address in place of the one that was checked. */
function pinnedTo(addresses: string[]): LookupFunction {
  const known = addresses.map((address) => ({ address, family: isIP(address) }));
  return (_host, { all }, done) =>
    process.nextTick(() => (all ? done(null, known) : done(null, known[0]?.address ?? "", known[0]?.family)));
}
