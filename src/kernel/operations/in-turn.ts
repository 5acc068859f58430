import type { Library } from "../library/library.ts";

const underWay = new Map<string, Promise<unknown>>();

/**
 * Does some work once all work of the same name that this process began in the library has ended, so that it sees what
 * that did. Between processes there is only the record's compare-and-swap.
 */
export async function inTurn<Result>(
  library: Library,
  name: string,
  work: () => Promise<Result>,
): Promise<Result> {
  const key = `${library.repository.dir} ${name}`;
  const start = (): Promise<Result> => library.refresh().then(work);
  const mine = (underWay.get(key) ?? Promise.resolve()).then(start, start);
  underWay.set(key, mine);
  try {
    return await mine;
  } finally {
    if (underWay.get(key) === mine) underWay.delete(key);
  }
}
