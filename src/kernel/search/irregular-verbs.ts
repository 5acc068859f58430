import { indexForm } from "./terms.ts";

/** Forms that no stemmer joins. Those that are as often other words, such as "ground", "rose" and "left", are not here. */
const VERBS = `
  arise arose arisen, become became, begin began begun, bend bent, bleed bled, blow blew blown, break broke broken,
  breed bred, bring brought, build built, buy bought, catch caught, choose chose chosen, come came, deal dealt,
  dig dug, draw drew drawn, drink drank drunk, drive drove driven, eat ate eaten, fall fell fallen, feed fed, feel felt,
  fight fought, find found, flee fled, fly flew flown, forget forgot forgotten, freeze froze frozen, get got gotten,
  give gave given, go goes went gone, grow grew grown, hang hung, hear heard, hide hid hidden, hold held, keep kept,
  know knew known, learn learnt, lend lent, lose lost, make made, mean meant, meet met, overcome overcame, pay paid,
  ride rode ridden, run ran, say said, see saw seen, seek sought, sell sold, send sent, shake shook shaken, shoot shot,
  show shown, shrink shrank shrunk, sing sang sung, sink sank sunk, sit sat, sleep slept, speak spoke spoken, spend spent,
  stand stood, steal stole stolen, strike struck, swim swam swum, take took taken, teach taught, tell told, think thought,
  throw threw thrown, undergo underwent undergone, understand understood, wake woke woken, wear wore worn, win won,
  withdraw withdrew withdrawn, write wrote written`;

let families: Map<string, string[]> | undefined;

/** A term and, if it is a form of an irregular verb, the other forms. */
export function formsOf(term: string): string[] {
  families ??= new Map(
    VERBS.split(",").flatMap((verb) => {
      const forms = [...new Set(indexForm(verb).split(" "))];
      return forms.map((form) => [form, forms] as const);
    }),
  );
  return families.get(term) ?? [term];
}
