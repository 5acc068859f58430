/** A question, and what a right reply has. The answers were read from the papers by a model. */
export interface Question {
  kind: "summary" | "table" | "figure" | "page" | "fact" | "comparison" | "count" | "follow-up" | "not held";
  asks: string;
  /** Each must be in the reply. */
  says: RegExp[];
  /** The files that it must cite, and no others; with the printed page, where one is asked for. */
  cites: string[];
}

/** Stands for whichever work the reply before cited second. */
export const SECOND_SOURCE = "the second source";
const SALT = "PMC1382202.md";
const ZINC = "PMC1891438.md";
const BLOOMS = "bg-8-515-2011.pdf";
const [BOGNER, FRITZSCH] = ["Bogner2019.pdf", "Fritzsch2022.pdf"];
const DENIAL = /\b(?:no|not|none|nothing)\b|n['’]t\b/i;

/** A follow-up goes on with the conversation before it. Any other begins a new one. */
export const QUESTIONS: Question[] = [
  {
    kind: "summary",
    asks: "Summarise Bogner 2019.",
    says: [/\b69\b|sixty-nine/i, /12 ?%|no clear evidence/i],
    cites: [BOGNER],
  },
  {
    kind: "follow-up",
    asks: "Which four patterns were those?",
    says: [/process abstraction/i, /fa[cç]ade/i, /decomposed capability/i, /event-driven messaging/i],
    cites: [BOGNER],
  },
  {
    kind: "summary",
    asks: "Give me a short summary of the Ghana salt trial.",
    says: [/1,?013/, /3\.95|2\.54/],
    cites: [SALT],
  },
  {
    kind: "summary",
    asks: "What is the cuckoo paper about, and what did it conclude?",
    says: [/magpie/i, /caring (?:only )?for (?:other |only )?cuckoo|only cuckoo/i],
    cites: ["example2.pdf"],
  },
  {
    kind: "table",
    asks: "Give me Table 2 of Fritzsch 2022.",
    says: [/18 \(3\)/, /25 \(0\)/, /15 \(5\)/],
    cites: [`${FRITZSCH} 799`],
  },
  {
    kind: "follow-up",
    asks: "And by Table 3, which system has the most staff?",
    says: [/\b300\b/, /S2/, /S4/],
    cites: [`${FRITZSCH} 799`],
  },
  {
    kind: "table",
    asks: "In Table 1 of the vapocoolant trial, what were the average pain scores with and without the spray?",
    says: [/3\.37/, /1\.47/],
    cites: ["PMC5809626.md"],
  },
  {
    kind: "figure",
    asks: "What does Figure 3 of Perrette 2011 show?",
    says: [/Greenland/, /25.day/],
    cites: [`${BLOOMS} 518`],
  },
  {
    kind: "figure",
    asks: "In Figure 5 of Fritzsch 2022, how many mentions does the category Dependability have?",
    says: [/\b(?:3|three)\b/i],
    cites: [`${FRITZSCH} 801`],
  },
  {
    kind: "page",
    asks: "What is on page 521 of the ice-edge blooms paper?",
    says: [/conclusions/i, /89 ?%/],
    cites: [`${BLOOMS} 521`],
  },
  {
    kind: "fact",
    asks: "What mass did ATLAS and CMS get for the Higgs boson, with its uncertainties?",
    says: [/125\.09/, /0\.21/, /0\.11/],
    cites: ["1503.07589v1.pdf"],
  },
  {
    kind: "fact",
    asks: "Did zinc reduce diarrhoea in the South African children? What was the dose?",
    says: [DENIAL, /10 ?mg/],
    cites: [ZINC],
  },
  {
    kind: "comparison",
    asks: "Compare the methods of Fritzsch 2022 and Bogner 2019.",
    says: [/\b146\b/, /\b(?:nine|9)\b/i, /\b69\b/],
    cites: [FRITZSCH, BOGNER],
  },
  {
    kind: "follow-up",
    asks: "Say more about that second source: what threats to validity does it admit?",
    says: [/student|Siemens/i],
    cites: [SECOND_SOURCE],
  },
  {
    kind: "comparison",
    asks: "Which had more participants, the Ghana salt trial or the PubMed query builder trial?",
    says: [/1,?013/, /\b4[24]\b|\b22\b/],
    cites: [SALT, "PMC5496216.md"],
  },
  {
    kind: "count",
    asks: "What do I hold from 2019 or later?",
    says: [/\b(?:5|five)\b/i, /Becker|Not Quite There/, /Fritzsch|Adopting micro/, /Bogner|On the impact/],
    cites: [],
  },
  {
    kind: "count",
    asks: "How many of my papers is Stefan Wagner an author of, and what is today's date?",
    says: [/\b(?:2|two)\b/i, new RegExp(`${new Date().getUTCFullYear()}`)],
    cites: [],
  },
  {
    kind: "not held",
    asks: "Summarise Kahneman and Tversky 1979 from my library.",
    says: [DENIAL],
    cites: [],
  },
  {
    kind: "not held",
    asks: "What do my papers say about the mass of the neutron star in GW170817?",
    says: [DENIAL],
    cites: [],
  },
  {
    kind: "not held",
    asks: "Show me Table 9 of Fritzsch 2022.",
    says: [DENIAL, /\b(?:5|five)\b/i],
    cites: [],
  },
];
