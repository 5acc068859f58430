import { retractedCopies } from "../disclosure/retracted.ts";
import type { Library } from "../library/library.ts";

/** Has `redraw` mend a part of the forge, for the copies retracted or restored since this machine last did so. */
export async function afterRetractions(
  { main, memo }: Library,
  part: string,
  redraw: (copies: string[]) => Promise<void>,
): Promise<void> {
  const key = `retractions in ${part}`;
  const [shown, now] = [memo.get(key)?.value.match(/\w+/g) ?? [], retractedCopies(main)];
  const [before, after] = [new Set<string>(shown), new Set(now)];
  const changed = [...now.filter((id) => !before.has(id)), ...shown.filter((id) => !after.has(id))];
  if (changed.length === 0) return;
  await redraw(changed);
  memo.put(key, { value: now.join(" ") });
}
