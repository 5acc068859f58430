import type { Scope } from "./words-index.ts";

export interface Weights {
  /** BM25's b: how far a long text's mentions are discounted. */
  length: number;
  /** Above 1, rare words count for more than BM25 gives them. */
  rarityPower: number;
  /** Above 0, a word counts for more if the places that have it tend to repeat it, as they do their subject. */
  repetitionPower: number;
  /** How many mentions a word of the label is worth. */
  label: number;
  /** What a mention is worth in a neighbour, by its distance in reading order. Only the best neighbour counts. */
  neighbours: [distance: number, worth: number][];
  /** What a mention is worth further off, within `NEARBY` places. */
  nearby: number;
  /** The bonus for two words that are together both in the query and in the text, as a share of the commoner's rarity. */
  proximity: number;
}

export const NEARBY = 10;

export const WEIGHTS: Record<Scope, Weights> = {
  store: {
    length: 0.75,
    rarityPower: 1,
    repetitionPower: 0.4,
    label: 2,
    neighbours: [
      [-1, 0.3],
      [1, 0.3],
    ],
    nearby: 0,
    proximity: 0.2,
  },
  transcript: {
    length: 0.3,
    rarityPower: 1.2,
    repetitionPower: 0,
    label: 1,
    neighbours: [
      [-2, 0.3],
      [-1, 0.2],
      [1, 0.3],
      [2, 0.1],
    ],
    nearby: 0.05,
    proximity: 0.05,
  },
  map: { length: 0.3, rarityPower: 1, repetitionPower: 0, label: 2, neighbours: [], nearby: 0, proximity: 0 },
};

/** BM25's k1. */
export const SATURATION = 0.9;
/** A word of the title earns this share of its rarity, however often the passage has it too. */
export const IN_TITLE = 0.2;
/** The further worth of a mention in a question, to the turn that follows it. */
export const IN_QUESTION = 0.6;
/** A turn's rarity bonus for each period that it falls in. */
export const IN_PERIOD = 1.5;

/** Each multiplies a score. */
export const FACTORS = {
  namedSpeaker: 1.6,
  /** Of two people in a question, the first is more often the one that it is about. */
  firstNamedSpeaker: 1.25,
  namedSpeakerOnSelf: 1.1,
  mostlyAsks: 0.8,
  names: 1.25,
  opensConversation: 1.15,
  /** For the conversation of the best turn. Others get less, by their own best. */
  bestConversation: 2.1,
  tellsTime: 1.1,
  tellsTimeWhenAsked: 1.5,
  /** For all but the best passage of a source or a long turn, so that a short list has room for others. */
  furtherPassage: 0.8,
};
