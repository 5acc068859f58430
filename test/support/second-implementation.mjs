// The map's formats, written from their description and sharing no code with Carrel.
// It speaks the protocol of `carrel conformance --command`.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";

const MARKER = "[[map:v2:zh]]";
const hex = (text) => Buffer.from(text).toString("hex");
const veil = (text) => `x--${hex(text)}`;
const unveil = (text) =>
  /^x--([0-9a-f]{2})+$/.test(text) ? Buffer.from(text.slice(3), "hex").toString() : text;
const byBytes = (a, b) => Buffer.compare(Buffer.from(a), Buffer.from(b));
const shelf = (seq) => seq.replace(/^(\d+)(\d\d)\d\d(~.*)?$/, "$1/$2");
const start = ({ seq, filed }) => `${seq}_._${filed.replace(/[-:]/g, "")}_._`;
const filing = ({ pins = [], pointers }) => [
  ...pins.map((pin) => `= #${pin.seq} ${pin.filed} ${pin.hash}`),
  ...pointers.map((pointer) => `@ ${pointer}`),
];
const text = (lines) => lines.map((line) => `${line}\n`).join("");
const pinned = ({ pins = [] }, end) => pins.find((pin) => `edge:${pin.hash}` === end)?.seq;
const parts = (name) => name.replaceAll("–", "--").split(/ *_\._ */);

function cut(whole, bytes) {
  const characters = [...whole];
  while (Buffer.byteLength(characters.join("")) > bytes) characters.pop();
  return characters.join("");
}

function hash({ tuple }, operators) {
  const ends = [tuple.subject, tuple.object].map((end) => end.normalize("NFC"));
  if (operators.find(({ name }) => name === tuple.operator).symmetric) ends.sort(byBytes);
  const mechanism = tuple.mechanism?.normalize("NFC") ?? null;
  const canonical = JSON.stringify({
    mechanism,
    object: ends[1],
    operator: tuple.operator,
    subject: ends[0],
    version: 1,
  });
  return { canonical, hash: createHash("sha256").update(canonical).digest("hex") };
}

const WRITERS = {
  "render/v1"(edge, veiled, digest) {
    const { subject, operator, object, mechanism } = edge.tuple;
    const word = (one) => (veiled || /^[-\w\u4e00-\u9fa5]+$/.test(one) ? one : veil(one));
    const end = (one) => (one.startsWith("edge:") ? `EDGE-${pinned(edge, one) ?? one.slice(5)}` : word(one));
    const plain = `${end(subject)}_._${operator.toUpperCase()}_._${end(object)}${mechanism ? `_._BECAUSE_._${word(mechanism)}` : ""}`;
    const meaning = veiled ? `PERSONAL_._${veil(plain)}` : plain;
    const whole = start(edge) + meaning;
    const long = Buffer.byteLength(whole) > 156;
    return {
      path: `map/v1/${shelf(edge.seq)}/${long ? `${cut(whole, 143)}~${digest.slice(0, 12)}` : whole}.txt`,
      body: text([...(long ? [`: ${meaning}`] : []), ...filing(edge)]),
    };
  },
  "render/v2"(edge, veiled, digest, operators) {
    const { subject, operator, object, mechanism } = edge.tuple;
    const end = (one) => (pinned(edge, one) ? `#${pinned(edge, one)}` : one);
    const { symbol } = operators.find(({ name }) => name === operator);
    const line = `${end(subject)} ${symbol} ${end(object)}${mechanism ? ` ∵ ${mechanism}` : ""}`;
    const whole = start(edge) + veil(line);
    const name =
      whole.length > 156
        ? `${start(edge)}${veil(cut(line, (140 - start(edge).length) / 2))}-${digest.slice(0, 12)}`
        : whole;
    return {
      path: `map/${shelf(edge.seq)}/${name}.txt`,
      body: text([MARKER, veiled ? veil(line) : line, ...filing(edge)]),
    };
  },
  "render/json"({ seq, filed, tuple, pins = [], pointers }, veiled, digest) {
    const stored = {
      renderer: "render/json",
      seq,
      filed,
      hash: digest,
      tuple: veiled ? veil(JSON.stringify(tuple)) : tuple,
      pins,
      pointers,
    };
    return {
      path: `map/json/${shelf(seq)}/${seq}_._${digest.slice(0, 12)}.json`,
      body: text([JSON.stringify(stored, null, 2)]),
    };
  },
};

function filed([seq, time], [subject, operator, object, mechanism = null], lines, mark) {
  const pins = lines
    .filter((line) => line.startsWith("= #"))
    .map((line) => {
      const [seq, filed, hash] = line.slice(3).split(" ");
      return { seq, filed, hash };
    });
  const end = (one) => {
    if (!one.startsWith(mark)) return one.normalize("NFC");
    const named = one.slice(mark.length);
    return `edge:${pins.find((pin) => pin.seq === named)?.hash ?? named}`;
  };
  return {
    seq,
    filed: time.replace(/^(....)(..)(..)T(..)(..)/, "$1-$2-$3T$4:$5:"),
    tuple: { subject: end(subject), operator, object: end(object), mechanism },
    pins,
    pointers: lines.slice(pins.length).map((line) => line.slice(2)),
  };
}

const READERS = {
  "render/v1"(name, lines, operators) {
    const all = parts(name.replace(/\.txt$/, ""));
    let meaning = /~[0-9a-f]{12}$/.test(all.at(-1)) ? parts(/^: (.*)/.exec(lines.shift())[1]) : all.slice(2);
    if (meaning[0] === "PERSONAL") meaning = parts(unveil(meaning[1]));
    const [subject, sign, object, , mechanism] = meaning.map(unveil);
    const operator = operators.find(
      ({ name, symbol }) => name === sign.toLowerCase() || symbol === sign.normalize("NFC"),
    );
    return filed(all, [subject, operator.name, object, mechanism], lines, "EDGE-");
  },
  "render/v2"(name, [marker, line, ...lines], operators) {
    if (marker !== MARKER) return null;
    const [subject, sign, object, , mechanism] = unveil(line.replace("–", "--")).split(" ");
    return filed(
      parts(name),
      [subject, operators.find(({ symbol }) => symbol === sign).name, object, mechanism],
      lines,
      "#",
    );
  },
  "render/json"(_name, lines, operators) {
    const { renderer, hash: digest, ...edge } = JSON.parse(lines.join("\n"));
    if (typeof edge.tuple === "string") edge.tuple = JSON.parse(unveil(edge.tuple));
    return renderer === "render/json" && hash(edge, operators).hash === digest ? edge : null;
  },
};

function read({ path, body, operators }, renderer) {
  try {
    const lines = body.trim().split(/\r?\n/);
    const { pins, ...edge } = READERS[renderer](path.split("/").at(-1), lines, operators);
    const sound =
      /^\d{6,}(~\d+)*$/.test(edge.seq) &&
      !Number.isNaN(Date.parse(edge.filed)) &&
      edge.pointers.length > 0 &&
      edge.pointers.every((pointer) => /^(turn:t\d+|(doc|blob):[0-9a-f]{64})(#\d+-\d+)?$/.test(pointer)) &&
      [edge.tuple.subject, edge.tuple.object].every((end) =>
        /^(edge:[0-9a-f]{64}|[^\p{Lu}\s:]+)$/u.test(end),
      );
    return sound ? { ...edge, ...(pins.length > 0 && { pins }) } : null;
  } catch {
    return null;
  }
}

function query({ edges, personal, question, operators }) {
  const ends = edges.map((edge) => `edge:${hash(edge, operators).hash}`);
  const replaced = edges
    .filter(({ tuple }) => tuple.operator === "supersedes" && ends.includes(tuple.subject))
    .map(({ tuple }) => tuple.object);
  const place = ({ seq }) =>
    seq
      .split("~")
      .map((part) => part.padStart(15, "0"))
      .join("");
  const standing = edges
    .filter(({ tuple }, at) => tuple.operator !== "supersedes" && !replaced.includes(ends[at]))
    .filter(({ tuple }) => !personal.includes(tuple.subject) && !personal.includes(tuple.object))
    .sort((a, b) => byBytes(place(a), place(b)));
  if (question.ask === "standing") return standing.map(({ seq }) => seq);
  const steps = standing.flatMap(({ seq, tuple: { subject, operator, object } }) => {
    const { symmetric, transitive } = operators.find(({ name }) => name === operator);
    return [
      { seq, operator, transitive, from: subject, to: object, way: symmetric ? "both" : "out" },
      { seq, operator, transitive, from: object, to: subject, way: symmetric ? "both" : "in" },
    ];
  });
  const reach = (origin, allowed) => {
    const routes = new Map([[origin, []]]);
    for (const [node, route] of routes)
      for (const step of steps)
        if (step.from === node && allowed(step) && !routes.has(step.to))
          routes.set(step.to, [...route, step.seq]);
    return routes;
  };
  if (question.ask === "path")
    return reach(question.from, ({ way }) => way !== "in").get(question.to) ?? null;
  const lines = steps
    .filter(({ from }) => from === question.node)
    .flatMap(({ operator, way, to, transitive }) => {
      const chain = reach(
        question.node,
        (step) => transitive && step.operator === operator && step.way === way,
      );
      const far = [...chain].filter(([, route]) => route.length > 1);
      return [
        `1 ${way} ${operator} ${to}`,
        ...far.map(([node, route]) => `${route.length} ${way} ${operator} ${node}`),
      ];
    });
  return [...new Set(lines)].sort(byBytes);
}

const { renderer, requests } = JSON.parse(readFileSync(0, "utf8"));
const TASKS = {
  hash: ({ edge, operators }) => hash(edge, operators),
  render: ({ edge, veiled, operators }) =>
    WRITERS[renderer](edge, veiled, hash(edge, operators).hash, operators),
  read: (request) => ({ edge: read(request, renderer) }),
  query: (request) => ({ answer: query(request) }),
};
process.stdout.write(JSON.stringify({ answers: requests.map((request) => TASKS[request.task](request)) }));
