import type { Machine } from "../base/core/machine.ts";

/** What a feature may declare. `feature.ts` fills this in, so that the parts of the kernel which read it need not import each other. */
// biome-ignore lint/suspicious/noEmptyInterface: it is extended by declaration merging.
export interface Declarations {}

type Declared<Part extends keyof Declarations> = NonNullable<Declarations[Part]>[number];

/** The features of this Carrel. The kernel asks here for all that they declare, and never imports one. */
export class FeatureList {
  readonly names: string[];
  private readonly loaders: (() => Promise<{ default: Declarations }>)[];
  private readonly loaded: Declarations[] = [];
  private readonly derived = new Map<unknown, unknown>();

  constructor(loaders: Record<string, () => Promise<{ default: Declarations }>>) {
    this.names = Object.keys(loaders);
    this.loaders = Object.values(loaders);
  }

  /** Loads them one at a time, for a caller that may stop early. */
  async *each(): AsyncGenerator<Declarations> {
    for (const [place, load] of this.loaders.entries()) {
      const feature = this.loaded[place] ?? (await load()).default;
      this.loaded[place] = feature;
      yield feature;
    }
  }

  async load(): Promise<void> {
    for await (const _ of this.each());
  }

  /** All that the features declare of one kind, in the order of the list. */
  all<Part extends keyof Declarations>(part: Part): Declared<Part>[] {
    if (this.loaded.length < this.names.length)
      throw new Error(`The features were asked for their ${part} before they were loaded.`);
    return this.loaded.flatMap((feature): readonly Declared<Part>[] => feature[part] ?? []);
  }

  /** Something that is worked out from the declarations, once. */
  derive<Value>(make: (features: FeatureList) => Value): Value {
    if (!this.derived.has(make)) this.derived.set(make, make(this));
    return this.derived.get(make) as Value;
  }
}

/** A machine, with the features that Carrel has on it. */
export interface Runtime extends Machine {
  features: FeatureList;
}
