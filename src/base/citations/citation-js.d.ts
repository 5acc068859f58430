/** Citation.js comes without types. These are the parts that Carrel calls. */

declare module "@citation-js/core" {
  export class Cite {
    constructor(data: unknown, options?: Record<string, unknown>);
    data: unknown[];
  }
  export const plugins: {
    config: { get(plugin: string): unknown };
    output: { format(format: string, data: unknown[], options?: Record<string, unknown>): unknown };
    input: { chain(data: unknown, options?: Record<string, unknown>): unknown[] };
  };
}

declare module "@citation-js/plugin-bibtex";
declare module "@citation-js/plugin-csl";
declare module "@citation-js/plugin-ris";
