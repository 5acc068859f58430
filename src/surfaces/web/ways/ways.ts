/** Where the workbench does what a command does. `words` can stand in a sentence where the command stood. */
export interface Way {
  words: string;
  href: string;
  /** A page is opened, and a button is used. */
  isPage: boolean;
}

type Finder = (rest: string) => Way;

function page(words: string, href: string): Way {
  return { words, href, isPage: true };
}

function at(words: string, href: string): Finder {
  return () => page(words, href);
}

/** The label of each button that starts a task. */
export const BUTTONS = {
  maintain: "Do what is due",
  mirror: "Back up now",
  drill: "Try restoring it",
  forget: "Stop backing up",
  check: "Check the library",
  crawl: "Check every file",
  replay: "Replay the calls",
  doctor: "Look for faults",
  reread: "Read them again",
  upgrade: "Propose the upgrade",
  install: "Download and install",
  embed: "Prepare my holdings",
  remove: "Remove the local models",
} as const;
export type TaskName = keyof typeof BUTTONS;

function button(task: TaskName, place: "Upkeep" | "Models" = "Upkeep"): Finder {
  const href = `/${place.toLowerCase()}#${task}`;
  return () => ({ words: `“${BUTTONS[task]}” under ${place}`, href, isPage: false });
}

/** Work for whoever runs the forge or the server. The Upkeep page says so. */
function elsewhere(words: string): Finder {
  return () => ({
    words: `${words} (see “Outside the workbench” under Upkeep)`,
    href: "/upkeep#outside",
    isPage: false,
  });
}

function proposal(rest: string): Way {
  const number = /^\d+/.exec(rest)?.[0];
  return number
    ? page(`the page of proposal ${number}`, `/proposals/${number}`)
    : page("the Proposals page", "/proposals");
}

function unquoted(words: string): string {
  return words.replace(/^(["'])(.*)\1$/, "$2");
}

/** The words wait in the message box, and are not sent for her. */
function asking(text: string): Way {
  return { words: `“${text}” in a conversation`, href: `/?ask=${encodeURIComponent(text)}`, isPage: false };
}

/** Where a slash command is written. Null for anything else. */
export function slashCommandUrl(code: string): string | null {
  if (code === "/findings") return code;
  return /^\/[a-z][a-z-]*(?: |$)/.test(code) ? asking(code).href : null;
}

function saying(rest: string): Way {
  const [, conversation, words = ""] = /^(?:--conversation (c\d+) ?)?(.*)$/.exec(rest) ?? [];
  if (conversation) return page(`the page of conversation ${conversation}`, `/c/${conversation}`);
  return words && words !== "TEXT" ? asking(unquoted(words)) : page("the Chat page", "/");
}

function pointed(rest: string): Way {
  const pointer = /(?:doc|turn):[\w#-]+/.exec(rest)?.[0];
  return pointer
    ? page("the passage's own page", `/passage?at=${encodeURIComponent(pointer)}`)
    : page("the Holdings page", "/holdings");
}

/** The page of the table or draft that the command names. */
function named(fallback: Finder, words: string, href: (name: string) => string): Finder {
  return (rest) => {
    const name = /^[a-z0-9][\w.-]*(?= |$)/.exec(rest)?.[0];
    return name ? page(`${words} “${name}”`, href(name)) : fallback(rest);
  };
}

const HOLDINGS = at("the Holdings page", "/holdings");
const ADDING = at("the page for adding works", "/holdings/add");
const MAP = at("the Map page", "/map");
const EXPORTS = at("the page of exports", "/exports");
const TABLES = at("the Tables page", "/tables");

/** By a command's name, or its group's. A test holds this to every command that there is. */
const WAYS: Record<string, Finder> = {
  say: saying,
  chat: at("the Chat page", "/"),
  export: EXPORTS,
  "map export": EXPORTS,
  minutes: () => asking("/sittings"),
  lenses: () => asking("/lenses"),
  legend: elsewhere("the test of the legend"),
  search: HOLDINGS,
  holdings: HOLDINGS,
  tag: HOLDINGS,
  tags: HOLDINGS,
  untag(rest) {
    const number = / proposal (\d+)$/.exec(rest)?.[1];
    return number ? proposal(number) : HOLDINGS(rest);
  },
  show: pointed,
  read: pointed,
  add: ADDING,
  find: ADDING,
  watch: ADDING,
  import: ADDING,
  verify: at("the page for checking a manuscript", "/manuscript"),
  proposals: proposal,
  merge: proposal,
  reject: proposal,
  findings: at("the Findings page", "/findings"),
  map: MAP,
  "map blast-radius": (rest) => asking(`/blast-radius ${rest || "EDGE or WORK"}`),
  draft: at("the Writing page", "/drafts"),
  table: named(TABLES, "the page of the table", (name) => `/tables/${name}`),
  tabulate: TABLES,
  cell: TABLES,
  statement: named(
    at("the Writing page", "/drafts"),
    "the statement for",
    (name) => `/drafts/${name}/statement`,
  ),
  frontier: at("the page of what to read next", "/frontier"),
  status: at("the Upkeep page", "/upkeep"),
  usage: at("the page of what models have used", "/upkeep/usage"),
  maintain: button("maintain"),
  mirror(rest) {
    if (/^--(forget )?copy/.test(rest)) return elsewhere("the set-up of the reading copy")(rest);
    return button(rest.startsWith("--forget") ? "forget" : "mirror")(rest);
  },
  drill: button("drill"),
  check: button("check"),
  crawl: button("crawl"),
  replay: button("replay"),
  doctor: button("doctor"),
  reread: button("reread"),
  upgrade: button("upgrade"),
  models: at("the Models page", "/models#local"),
  "models install": button("install", "Models"),
  "models remove": button("remove", "Models"),
  web: at("the workbench", "/"),
  init: elsewhere("the founding of a library"),
  practice: elsewhere("the practice papers"),
  github: elsewhere("the set-up for GitHub"),
  gitea: elsewhere("the set-up for Gitea"),
  serve: elsewhere("Carrel's server for a forge"),
  mcp: elsewhere("Carrel's server for assistants"),
  migrate: elsewhere("the migration of the map's files"),
  conformance: elsewhere("the test of the map's formats"),
  fidelity: elsewhere("the trial of the map's fidelity"),
  voices: elsewhere("the transfer of voices"),
  "lenses import": elsewhere("the import of lenses"),
};

/** The one setting that has a button. */
export const LOOK_UPS_ON = "look-ups: true";

/** Null for what is no command of Carrel's. */
export function wayFor(command: string): Way | null {
  if (command === LOOK_UPS_ON) return page("the page for adding works", "/holdings/add#look-ups");
  const [program, ...words] = command.trim().split(" ");
  if (program !== "carrel") return null;
  for (const length of [2, 1]) {
    const name = words.slice(0, length).join(" ");
    if (Object.hasOwn(WAYS, name)) return WAYS[name]?.(words.slice(length).join(" ")) ?? null;
  }
  return null;
}
