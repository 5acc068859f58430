/** What the server gives the browser to draw. */
export interface PictureData {
  /** The busiest first. */
  concepts: { code: string; label: string }[];
  edges: Line[];
  /** The place in `concepts` of the one that every edge touches, if there is one. */
  centre: number | null;
}

export interface Line {
  number: string;
  /** Places in `concepts`. */
  from: number;
  to: number;
  reads: string;
  /** The characters that the key explains. */
  marks: string;
  /** What the list says of it besides. */
  facts: string;
  /** The classes that style it. */
  kinds: string[];
}
