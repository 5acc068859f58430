import { readdirSync } from "node:fs";
import type { RepoRoute, Route } from "../../support/github/routing.ts";
import type { Exchange } from "./description.ts";

const FAKE = new URL("../../support/github/", import.meta.url);

/** Read from the fake's folder, so that a new file of routes is counted without being named here. */
async function patterns(): Promise<string[]> {
  const tables: (Route | RepoRoute)[][] = [];
  for (const file of readdirSync(FAKE).filter((name) => name.startsWith("routes-"))) {
    const exported = Object.entries(await import(`../../support/github/${file}`));
    tables.push(
      ...exported.flatMap(([name, table]) =>
        name.endsWith("_ROUTES") && Array.isArray(table) ? [table] : [],
      ),
    );
  }
  return tables
    .flat()
    .map((route) => (route.length === 2 ? route[0] : route[0].replace(" ", " /repos/[^/]+/[^/]+")));
}

/** The fake's routes that gave none of these requests a successful answer. */
export async function unexercised(exchanges: Exchange[]): Promise<string[]> {
  const served = exchanges
    .filter(({ status }) => status < 300)
    .map(({ method, path }) => `${method} ${path}`);
  const isServed = (pattern: string): boolean => served.some((line) => new RegExp(`^${pattern}$`).test(line));
  // Of two routes with one pattern, only one can ever answer.
  return (await patterns()).filter((pattern, at, all) => all.indexOf(pattern) < at || !isServed(pattern));
}
