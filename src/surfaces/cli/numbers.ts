import { InvalidArgumentError } from "commander";

export function wholeNumber(least: number): (written: string) => number {
  return (written) => {
    if (/^\d{1,9}$/.test(written) && Number(written) >= least) return Number(written);
    throw new InvalidArgumentError(`It must be a whole number, ${least} or more.`);
  };
}
