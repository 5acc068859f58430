/** A retrieved passage as an agent sees it. `n` is unique across all the passages shown together. */
export interface Shown {
  title: string;
  sentences: { n: number; text: string }[];
}
