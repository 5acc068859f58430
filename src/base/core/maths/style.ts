const SIDES = ["top", "right", "bottom", "left"];

/** What each class of a typeset formula does. Most are Temml's names for what browsers leave out of MathML. */
export const MATHS_CLASSES: Record<string, string> = {
  "tml-left": "text-align: left; text-align: -webkit-left",
  "tml-right": "text-align: right; text-align: -webkit-right",
  "tml-overline": "padding-top: .1em; border-top: .06em solid",
  "tml-underline": "padding-bottom: .1em; border-bottom: .06em solid",
  "tml-fbox": "padding: .2em; border: 1px solid",
  "tml-cancel": "position: absolute; inset: 0",
  upstrike:
    "background: linear-gradient(to top left, #0000 calc(50% - 1px), currentColor 50%, #0000 calc(50% + 1px))",
  "tml-vec": "scale: .75",
  "maths-bold": "font-weight: bold",
  "maths-italic": "font-style: italic",
  "maths-accent": "math-depth: 0",
  "maths-tight": "margin-left: -.17em",
  "maths-column": "padding-left: 1em",
  "maths-flush-left": "padding-left: 0",
  "maths-flush-right": "padding-right: 0",
  ...Object.fromEntries(SIDES.map((side) => [`maths-rule-${side}`, `border-${side}: .06em solid`])),
};

/** For any page that shows formulas. It names only fonts that the reader's machine may already have. */
export const MATHS_STYLE = `
.maths { position: relative; display: inline-block; max-width: 100%; overflow: clip; overflow-clip-margin: .3em;
  vertical-align: baseline; white-space: nowrap; direction: ltr }
.maths[tabindex] { display: inline-flex; padding: .2em; overflow: auto hidden; scrollbar-width: thin }
.maths.displayed { display: flex; margin: .5em 0 }
.maths math { flex: none; font-family: "Cambria Math", "STIX Two Math", "Latin Modern Math", "Noto Sans Math", math;
  font-style: normal; font-weight: normal }
.maths.displayed math { margin-inline: auto }
.maths menclose { position: relative }
mark:has(.maths) .maths { background: var(--mark) }
${Object.entries(MATHS_CLASSES)
  .map(([name, rules]) => `.maths .${name} { ${rules} }`)
  .join("\n")}
`;
