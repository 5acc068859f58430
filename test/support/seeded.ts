/**
 * The settings of a property test. `CARREL_PROPERTY_RUNS=20` makes every one twenty times as long. The seed stays, so a
 * longer run begins with the cases of the shorter, and a failure comes back.
 */
export function seeded(seed: number, runs = 100): { seed: number; numRuns: number } {
  const times = Number(process.env.CARREL_PROPERTY_RUNS || 1);
  if (!Number.isInteger(times) || times < 1)
    throw new Error(
      "CARREL_PROPERTY_RUNS multiplies the number of runs. Set it to a whole number, such as 20.",
    );
  return { seed, numRuns: runs * times };
}
