#!/usr/bin/env python3
"""Audit a Carrel library without Carrel.

    python3 tests/audit.py              audit this library
    python3 tests/audit.py HASH         and say whether its record holds a statement's hash
    python3 audit.py -C FOLDER [HASH]   audit another library, or a bare clone

It exits with 0 if all is sound, and with 1 if it found a fault or the record lacks the hash.
It exits with 2 if it was used wrongly, or could not check everything, and says what to do.

It needs Python 3.9 and git. It shares no code with Carrel, and follows Carrel's reference,
"Stored formats", which defines each rule that it names. FORMAT.md is the introduction.
It reads commits, not the files in your folder. It writes nothing, and fetches nothing.
"""

from __future__ import annotations

import argparse
import hashlib
import json
import os
import re
import subprocess
import sys
import textwrap
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from decimal import Decimal
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple, TypeVar

NOT_COVERED = """home-unreachable record-rewritten uncommitted-change memory-actor
governance-missing governance-file governance-reference governance-tier manifest-reference
edge-unveiled seal-missing artifact-unrecorded artifact-altered artifact-pointer""".split()
# Of a shape, only the fields that the audit reads are checked. A fork shows only once fetched.
PARTLY_COVERED = "entry-malformed call-manifest manifest-entry case-malformed record-forked".split()

# The fields that hold pointers, by type of event. A dot leads into an object, or each of a list.
POINTER_FIELDS = {
    "turn.recorded": "answer.citations.pointers answer.citations.pictured answer.unused"
    " answer.consulted.passages",
    "transcript.read": "passages",
    "retrieval.made": "keywords near.pointer",
    "text.verified": "text verification.others.claim verification.rulings.claim"
    " verification.rulings.evidence verification.rulings.cites"
    " verification.rulings.secondOpinion.evidence",
    "edge.proposed": "pointers",
    "edge.judged": "evidence",
    "sitting.opened": "topic",
    "sitting.decided": "words",
    "chorus.indexed": "added retired",
    "grove.planted": "question",
    "grove.grown": "sources",
    "memory.distilled": "pointer",
    "artifact.proposed": "from sources.pointers sources.cited",
    "artifact.reviewed": "objections.against objections.evidence",
    "table.changed": "cells.pointers",
}

MANIFEST_KINDS = "works|expressions|files|copies|aliases|releases|corrections|tombstones|moves"
HASH = "[0-9a-f]{64}"
SEQ = "[0-9]{6,}(?:~[0-9]+)*"
TIME = "[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9]{2}:[0-9]{2}:[0-9]{2}Z"
POINTER = f"(turn:t[1-9][0-9]*|doc:{HASH}|blob:{HASH})(?:#([0-9]+)-([0-9]+))?"

T = TypeVar("T")


class CannotAudit(Exception):
    """The audit cannot be made here. The message says what to do."""


class GitDamaged(Exception):
    """Git could not read something that it should hold."""


# ---- Hashes, and reading JSON that may hold anything ----


def sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def canonical(value: object, nfc: bool = True) -> str:
    """RFC 8785 JSON. Strings are put in NFC, except in a request to a model."""

    def clean(text: str) -> str:
        text = re.sub("[\ud800-\udfff]", "\ufffd", text)
        return unicodedata.normalize("NFC", text) if nfc else text

    if isinstance(value, dict):
        members = {clean(key): member for key, member in value.items()}
        keys = sorted(members, key=lambda key: key.encode("utf-16-be"))
        pairs = (f"{canonical(key, nfc)}:{canonical(members[key], nfc)}" for key in keys)
        return "{" + ",".join(pairs) + "}"
    if isinstance(value, list):
        return "[" + ",".join(canonical(item, nfc) for item in value) + "]"
    if isinstance(value, (int, float)) and not isinstance(value, bool):
        # As JavaScript prints a number: the fewest digits, and an exponent only at the extremes.
        digits = Decimal(repr(float(value) + 0.0)).normalize()
        return format(digits, "f" if -7 < digits.adjusted() < 21 else "e")
    return json.dumps(clean(value) if isinstance(value, str) else value, ensure_ascii=False)


def event_hash(event: dict[str, object]) -> str:
    bare = {key: value for key, value in event.items() if key not in ("actor", "hash")}
    return sha256(canonical({"version": 1, "event": bare}).encode())


def require(holds: object, otherwise: str) -> None:
    if not holds:
        raise ValueError(otherwise)


def match(pattern: str, text: str) -> re.Match[str]:
    found = re.fullmatch(pattern, text)
    if not found:
        raise ValueError(f"“{text[:80]}” is not in the form that belongs there")
    return found


def parse(data: bytes) -> object:
    return json.loads(data.decode(), parse_constant=lambda word: require(False, f"{word} in JSON"))


def optional(holder: object, name: str) -> object:
    return holder.get(name) if isinstance(holder, dict) else None


def field(holder: object, name: str, kind: type[T]) -> T:
    value = optional(holder, name)
    if not isinstance(value, kind) or isinstance(value, bool):
        raise ValueError(f"`{name}` is missing, or of the wrong kind")
    return value


def hash_field(holder: object, name: str) -> str:
    return match(HASH, field(holder, name, str))[0]


def values_at(value: object, path: list[str]) -> Iterator[object]:
    if isinstance(value, list):
        for item in value:
            yield from values_at(item, path)
    elif path:
        yield from values_at(optional(value, path[0]), path[1:])
    elif value is not None:
        yield value


def numbered(number: int | str) -> str:
    """42 is 00/00/000042. An edge's suffix, as in 000042~1, has no part in the folders."""
    name = str(number).zfill(6)
    digits = name.split("~")[0]
    return f"{digits[:-4]}/{digits[-4:-2]}/{name}"


def call_path(folder: str, name: str, extension: str) -> str:
    return f"calls/{folder}/{name[:2]}/{name[2:4]}/{name}.{extension}"


# ---- Git ----


class Git:
    """A repository, read by plumbing commands. One process delivers every file."""

    def __init__(self, folder: Path) -> None:
        self.command = ["git", "--no-replace-objects", "-C", str(folder)]
        # A hook's variables would name another repository, and a partial clone would fetch.
        self.env = {k: v for k, v in os.environ.items() if k not in ("GIT_DIR", "GIT_COMMON_DIR")}
        self.env.update(GIT_NO_LAZY_FETCH="1", GIT_ALLOW_PROTOCOL="")
        try:
            self.folder = (folder / self.run("rev-parse", "--git-common-dir").strip()).resolve()
        except GitDamaged as error:
            raise CannotAudit(f"{error}\nName a clone of the library with -C FOLDER.") from None
        except OSError:
            raise CannotAudit("Git could not be started. Install it, and try again.") from None
        self.command += ["-C", str(self.folder), "--git-dir=."]  # So that paths start at the top.
        if self.run("rev-parse", "--is-shallow-repository").strip() == "true":
            raise CannotAudit(
                "This clone is shallow: it lacks the history. To fetch that, run\n"
                "  git fetch --unshallow origin '+refs/heads/*:refs/remotes/origin/*'"
            )
        if any(self.folder.glob("objects/pack/*.promisor")):
            raise CannotAudit("This clone is partial. Clone the library again, without --filter.")
        pipe = subprocess.PIPE
        batch = [*self.command, "cat-file", "--batch"]
        self.batch = subprocess.Popen(batch, stdin=pipe, stdout=pipe, env=self.env)

    def run(self, *args: str, given: str = "") -> str:
        command = [*self.command, *args]
        done = subprocess.run(command, input=given.encode(), capture_output=True, env=self.env)
        if done.returncode != 0:
            raise GitDamaged(done.stderr.decode(errors="replace").strip())
        return done.stdout.decode(errors="surrogateescape")

    def find(self, name: str) -> bytes | None:
        assert self.batch.stdin and self.batch.stdout
        self.batch.stdin.write(f"{name}\n".encode())
        self.batch.stdin.flush()
        header = self.batch.stdout.readline().split()
        if header[-1:] == [b"missing"]:
            return None
        data = self.batch.stdout.read(int(header[2])) if len(header) == 3 else b""
        if self.batch.stdout.read(1) != b"\n":
            raise GitDamaged(f"git cannot read the object {name}")
        return data

    def read(self, oid: str) -> bytes:
        data = self.find(oid)
        if data is None:
            raise GitDamaged(f"git lacks the object {oid}")
        return data

    def files(self, commit: str) -> dict[str, str]:
        """The object id of each file in a commit, by path."""
        rows = self.run("ls-tree", "-r", "-z", "--full-tree", commit).split("\0")[:-1]
        pairs = (row.split("\t", 1) for row in rows)
        return {path: about.split()[2] for about, path in pairs if " blob " in about}

    def changes(self, commits: list[str], *paths: str) -> dict[str, list[tuple[str, str, str]]]:
        """What each commit did: (A for added or another letter, path, new object id)."""
        options = ["--stdin", "--root", "-r", "-m", "-z", "--no-renames", "--", *paths]
        given = "".join(f"{commit}\n" for commit in commits)
        words = iter(self.run("diff-tree", *options, given=given).split("\0")[:-1])
        found, commit = defaultdict(list), ""
        for word in words:
            if word.startswith(":"):
                *_, oid, status = word.split()
                found[commit].append((status, next(words), oid))
            else:
                commit = word
        return found

    def holds(self, later: str, earlier: str) -> bool:
        with suppress(GitDamaged):
            return self.run("merge-base", "--is-ancestor", earlier, later) == ""
        return False

    def heads(self, branch: str) -> list[str]:
        """The branch as last fetched, and then this folder's own if that has more."""
        found: list[str] = []
        for ref in (f"refs/remotes/origin/{branch}", f"refs/heads/{branch}"):
            for row in self.run("for-each-ref", ref).splitlines():
                commit, _, name = row.split()
                if name == ref and not any(self.holds(other, commit) for other in found):
                    found.append(commit)
        return found


# ---- Edges: their hash, and their three renderings ----


class Operator(NamedTuple):
    name: str
    symbol: str
    symmetric: bool


class Edge(NamedTuple):
    subject: str
    operator: Operator
    target: str  # The tuple's `object`.
    mechanism: str | None
    seq: str
    filed: str
    pointers: list[str]
    pins: list[tuple[str, str, str]]  # The number, time and hash of each edge that it joins.

    def as_tuple(self) -> dict[str, object]:
        ends = {"subject": self.subject, "operator": self.operator.name, "object": self.target}
        return {**ends, "mechanism": self.mechanism}

    def hash(self) -> str:
        form = {**self.as_tuple(), "version": 1}
        if self.operator.symmetric:
            nodes = (unicodedata.normalize("NFC", node) for node in (self.subject, self.target))
            form["subject"], form["object"] = sorted(nodes, key=str.encode)
        return sha256(canonical(form).encode())


def read_legend(data: bytes) -> list[Operator]:
    """Reads three plain keys of each operator. Any cleverer YAML is refused, not guessed at."""
    text = data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
    text = re.sub(r"(?m)^ *#.*", "", text.replace("\r", ""))
    dash = match(r"(?s).*?\n( *- +).*", text)[1]
    legend = []
    for item in text.split(f"\n{dash}")[1:]:
        start = r"[{,]\s*" if item.startswith("{") else rf"(?:\A|\n {{{len(dash)}}})"
        value = r"""(?:"([^"\\]*)"|'([^']*)'|([^\s"'&*!|,}][^\s,}]*))"""
        rows = re.findall(rf"{start}(name|symbol|symmetric|<<) *: *{value}?", item)
        keys = {key: "".join(spellings) for key, *spellings in rows}
        require(all(keys.values()) and {"name", "symbol"} <= set(keys), "an operator is unclear")
        symmetric = match("true|yes|false|no", keys.get("symmetric", "no").lower())[0]
        legend.append(Operator(keys["name"], keys["symbol"], symmetric in ("true", "yes")))
    return legend


def veil(text: str) -> str:
    return "x--" + text.encode().hex()


def unveil(text: str) -> str:
    found = re.fullmatch("x(?:--|\u2013)([0-9a-f]+)", text)
    return bytes.fromhex(found[1]).decode() if found else text


def edge_files(files: dict[str, str]) -> list[str]:
    return [path for path in files if path.startswith("map/") and path != "map/README.md"]


def renderer_of(path: str) -> str:
    return next((name for name in ("v1", "json") if path.startswith(f"map/{name}/")), "v2")


def render(edge: Edge, renderer: str, veiled: bool) -> tuple[str, str]:
    """The path and the text of an edge's file."""
    digest, place = edge.hash(), numbered(edge.seq)
    if renderer == "json":
        compact = json.dumps(edge.as_tuple(), ensure_ascii=False, separators=(",", ":"))
        body = {
            **{"renderer": "render/json", "seq": edge.seq, "filed": edge.filed, "hash": digest},
            "tuple": veil(compact) if veiled else edge.as_tuple(),
            "pins": [dict(zip(("seq", "filed", "hash"), pin)) for pin in edge.pins],
            "pointers": edge.pointers,
        }
        text = json.dumps(body, ensure_ascii=False, indent=2) + "\n"
        return f"map/json/{place}_._{digest[:12]}.json", text

    start = f"{place}_._{re.sub('[-:]', '', edge.filed)}_._"
    room = 160 - len(start.rsplit("/", 1)[1]) - len(".txt")
    tail = "".join(f"= #{seq} {filed} {pinned}\n" for seq, filed, pinned in edge.pins)
    tail += "".join(f"@ {pointer}\n" for pointer in edge.pointers)
    numbers = {f"edge:{pinned}": seq for seq, _, pinned in edge.pins}

    def cut(text: str, size: int) -> str:
        return text.encode()[: max(size, 0)].decode(errors="ignore")

    if renderer == "v2":
        ends = [
            f"#{numbers[end]}" if end in numbers else end for end in (edge.subject, edge.target)
        ]
        line = f"{ends[0]} {edge.operator.symbol} {ends[1]}"
        line += f" ∵ {edge.mechanism}" if edge.mechanism else ""
        name = veil(line)
        if len(name) > room:
            name = f"{veil(cut(line, (room - 16) // 2))}-{digest[:12]}"
        return f"map/{start}{name}.txt", f"[[map:v2:zh]]\n{veil(line) if veiled else line}\n{tail}"

    def word(text: str) -> str:
        if text.startswith("edge:"):
            return "EDGE-" + numbers.get(text, text[5:])
        return text if veiled or re.fullmatch("[\0-\x7f\u4e00-\u9fa5]*", text) else veil(text)

    words = [word(edge.subject), edge.operator.name.upper(), word(edge.target)]
    meaning = "_._".join(words + (["BECAUSE", word(edge.mechanism)] if edge.mechanism else []))
    name = meaning = f"PERSONAL_._{veil(meaning)}" if veiled else meaning
    if len(meaning.encode()) > room:
        name, tail = f"{cut(meaning, room - 13)}~{digest[:12]}", f": {meaning}\n{tail}"
    return f"map/v1/{start}{name}.txt", tail


def edge_from(holder: object, meaning: object, legend: list[Operator]) -> Edge:
    """The edge that an event or a file describes, if every part of it is well formed."""
    named = unicodedata.normalize("NFC", field(meaning, "operator", str))
    operator = next((o for o in legend if named == o.symbol or named.lower() == o.name), None)
    if operator is None:
        raise ValueError(f"the legend has no operator {named}")
    pins = field(holder, "pins", list) if optional(holder, "pins") else []
    edge = Edge(
        field(meaning, "subject", str),
        operator,
        field(meaning, "object", str),
        None if optional(meaning, "mechanism") is None else field(meaning, "mechanism", str),
        match(SEQ, field(holder, "seq", str))[0],
        match(TIME, field(holder, "filed", str))[0],
        [match(POINTER, str(pointer))[0] for pointer in field(holder, "pointers", list)],
        [(field(p, "seq", str), field(p, "filed", str), hash_field(p, "hash")) for p in pins],
    )
    datetime.fromisoformat(edge.filed[:-1])
    require(edge.pointers, "it has no pointer")
    require(all(end == end.lower() for end in (edge.subject, edge.target)), "a node has capitals")
    return edge


def read_edge(path: str, data: bytes, legend: list[Operator]) -> Edge:
    """Reads leniently. Whether the file is exactly right is settled by rendering it again."""
    text = data.decode("utf-8-sig").replace("\r\n", "\n")
    if renderer_of(path) == "json":
        body = parse(text.encode())
        require(optional(body, "renderer") == "render/json", "it names another renderer")
        meaning = optional(body, "tuple")
        meaning = parse(unveil(meaning).encode()) if isinstance(meaning, str) else meaning
        edge = edge_from(body, meaning, legend)
        require(edge.hash() == optional(body, "hash"), "its tuple does not give its hash")
        return edge

    name = unicodedata.normalize("NFC", path.rsplit("/", 1)[1].removesuffix(".txt"))
    name = re.sub(r" *_\._ *", "_._", name)
    seq, stamp, stated = match(r"(.*?)_\._(.*?)_\._(.*)", name).groups()
    lines = text.removesuffix("\n").split("\n")
    if renderer_of(path) == "v2":
        require(len(lines) > 1 and lines.pop(0) == "[[map:v2:zh]]", "it lacks the marker line")
        words = match(r"(\S+) (\S+) (\S+)(?: ∵ (\S+))?", unveil(lines.pop(0))).groups()
    else:
        stated = lines.pop(0)[2:] if lines[0].startswith(": ") else stated
        require(not re.search("~[0-9a-f]{12}$", stated), "its name is cut, and its body lacks it")
        stated = unveil(stated.removeprefix("PERSONAL_._"))
        found = match(r"(.+?)_\._(.+?)_\._(.+?)(?:_\._BECAUSE_\._(.+))?", stated)
        words = tuple(word and unveil(word) for word in found.groups())
    pins = [
        match(r"= #(?P<seq>\S+) (?P<filed>\S+) (?P<hash>\S+)", x) for x in lines if x[:1] == "="
    ]
    pinned = {mark + pin["seq"]: f"edge:{pin['hash']}" for pin in pins for mark in ("#", "EDGE-")}
    ends = [pinned.get(end) or re.sub("^EDGE-", "edge:", end) for end in (words[0], words[2])]
    holder = {
        "seq": seq,
        "filed": match("(....)(..)(..T..)(..)(..Z)", stamp).expand(r"\1-\2-\3:\4:\5"),
        "pins": [pin.groupdict() for pin in pins],
        "pointers": [match("@ (.*)", line)[1] for line in lines if line[:1] != "="],
    }
    meaning = {"subject": ends[0], "operator": words[1], "object": ends[1], "mechanism": words[3]}
    return edge_from(holder, meaning, legend)


# ---- The audit ----


class Audit:
    def __init__(self, git: Git) -> None:
        self.git = git
        self.faults: dict[tuple[str, str, str], None] = {}  # In order, and each only once.
        self.unchecked: dict[str, None] = {}
        self.counts: Counter[str] = Counter()
        self.examined: list[str] = []
        self.mains: list[str] = []
        self.record: dict[str, str] = {}  # The record's files: object id by path.
        self.copies: dict[str, str] = {}  # The sound access copies on main: object id by hash.
        # What the entries say, gathered in one reading.
        self.entry_hashes: dict[int, str] = {}
        self.pointers: set[tuple[str, int]] = set()
        self.calls: list[tuple[str, int]] = []
        self.proposals: dict[str, object] = {}  # The last proposal of each edge, by its hash.
        self.edge_numbers: dict[str, set[str]] = defaultdict(set)
        self.approved = ""
        self.excused_before = 0  # Sources that were lost before this entry were given up.
        self.text = lru_cache(maxsize=256)(git.read)

    def fault(self, rule: str, where: str, message: str) -> None:
        self.faults[rule, where, message] = None

    @contextmanager
    def rule(self, rule: str, where: str) -> Iterator[None]:
        """Whatever is amiss in the block is a fault under this rule, and the audit goes on."""
        try:
            yield
        except (ValueError, OverflowError, RecursionError) as error:
            self.fault(rule, where, str(error))

    def run(self) -> None:
        records, self.mains = self.git.heads("record"), self.git.heads("main")
        if not records and not any("carrel.yml" in self.git.files(m) for m in self.mains):
            raise CannotAudit(f"{self.git.folder} is no library. Name one with -C FOLDER.")
        for branch, heads in (("record", records), ("main", self.mains)):
            if not heads:
                remedy = f"git fetch origin {branch}:refs/remotes/origin/{branch}"
                message = f"there is no such branch. In a clone of one branch, run: {remedy}"
                self.fault(f"{branch}-missing", branch, message)
        if not records:
            self.unchecked["Nothing can be checked without the record."] = None
            return
        record = records[-1] if self.git.holds(records[-1], records[0]) else records[0]
        if record != records[-1]:
            self.fault("record-forked", "record", "it and origin/record have gone separate ways")
        self.examined = [f"record at {record[:12]}", *(f"main at {m[:12]}" for m in self.mains)]
        self.record = self.git.files(record)
        self.check_entries()
        self.check_history(record)
        if not self.mains:
            self.unchecked["Pointers and calls cannot be checked without main."] = None
            return
        for main in self.mains:
            self.check_main(main)
        beside = self.mains[0] if record == records[0] else self.mains[-1]
        if self.approved and not self.git.holds(beside, self.approved):
            self.fault("main-rewritten", "main", f"it lacks the approved commit {self.approved}")
        self.check_event_pointers()
        for manifest, number in self.calls:
            self.check_call(manifest, number)

    # -- The record --

    def check_history(self, head: str) -> None:
        """The record is one line of commits, each of which adds an entry and its files."""
        rows = [row.split() for row in self.git.run("rev-list", "--parents", head).splitlines()]
        changes = self.git.changes([row[0] for row in rows])
        for commit, *parents in reversed(rows):
            self.counts["commits"] += 1
            if len(parents) > 1:
                self.fault("history-merge", commit, "it is a merge")
                continue
            message = self.git.read(commit).partition(b"\n\n")[2]
            if not all(re.search(b"\n%s: *\\S" % name, message) for name in (b"Actor", b"Reason")):
                self.fault("commit-trailers", commit, "it lacks an Actor or a Reason line")
            added = {path: oid for status, path, oid in changes[commit] if status == "A"}
            for status, path, _ in changes[commit]:
                if status != "A":
                    self.fault("history-add-only", path, f"commit {commit} changes or deletes it")
            with self.rule("commit-entry", commit):
                entries = [path for path in added if path.startswith("log/")]
                require(len(entries) == 1, f"it adds {len(entries)} entries")
                listed = field(parse(self.git.find(added[entries[0]]) or b""), "files", dict)
                odd = sorted(set(added) ^ {*entries, *listed})
                require(not odd, f"it and its entry disagree about {', '.join(odd[:5])}")

    def check_entries(self) -> None:
        """Entries are numbered and chained, and between them list every other file."""
        paths = {}
        for path in self.record:
            found = re.fullmatch(r"log/[0-9]+/[0-9]+/0*([1-9][0-9]{0,14})\.json", path)
            if found and path == entry_path(int(found[1])):
                paths[int(found[1])] = path
            elif path.startswith("log/"):
                self.fault("entry-number", path, "no entry is filed under such a name")
        if not paths:
            self.fault("record-missing", "record", "it has no entry")
        listed: set[str] = set()
        for number, path in sorted(paths.items()):
            self.counts["entries"] += 1
            data = self.git.read(self.record[path])
            self.entry_hashes[number] = sha256(data)
            if number > 1 and number - 1 not in paths:
                self.fault("entry-number", entry_path(number - 1), "it is missing")
            with self.rule("entry-malformed", path):
                self.check_entry(number, parse(data), listed)
        for path in self.record:
            if path not in listed and not path.startswith("log/"):
                self.fault("file-unlisted", path, "no entry lists it")

    def check_entry(self, number: int, entry: object, listed: set[str]) -> None:
        where = entry_path(number)
        refuse_newer(field(entry, "format", int), where)
        files = field(entry, "files", dict)
        listed.update(files)
        if field(entry, "number", int) != number:
            self.fault("entry-number", where, "it states another number")
        before = self.entry_hashes.get(number - 1)
        if (before or number == 1) and optional(entry, "previous") != before:
            message = f"`previous` in entry {number} does not match"
            self.fault("entry-chain", entry_path(max(number - 1, 1)), message)
        came = {}
        for path, stated in files.items():
            data = self.git.find(self.record[path]) if path in self.record else None
            if data is None:
                self.record.pop(path, None)  # So that no pointer resolves to it.
                self.fault("file-missing", path, f"entry {number} lists it")
                continue
            self.counts["files"] += 1
            digest = sha256(data)
            came[path] = (digest, len(data))
            if digest != stated:
                self.fault("file-hash", path, f"it has not the hash that entry {number} lists")
            if path.startswith("calls/") and Path(path).stem != digest:
                self.fault("file-name", path, f"its hash is {digest}")
        for event in field(entry, "events", list):
            with self.rule("entry-malformed", where):
                self.check_event(number, event, came)
        match(TIME, field(entry, "time", str))
        field(entry, "reason", str)
        field(field(entry, "actor", dict), "name", str)

    def check_event(
        self, number: int, event: dict[str, object], came: dict[str, tuple[str, int]]
    ) -> None:
        kind = field(event, "type", str)
        self.counts["events"] += 1
        if hash_field(event, "hash") != event_hash(event):
            self.fault("event-hash", entry_path(number), f"{kind} has not the hash that it states")
        for path in POINTER_FIELDS.get(kind, "").split():
            self.pointers.update((str(p), number) for p in values_at(event, path.split(".")))
        if kind == "turn.recorded":
            path = turn_path(field(event, "turn", str))
            if came.get(path) != (hash_field(event, "sha256"), field(event, "bytes", int)):
                self.fault("turn-hash", path, f"it is not the text that entry {number} recorded")
        elif kind == "call.made":
            self.calls.append((hash_field(event, "manifest"), number))
        elif kind in ("edge.proposed", "edge.renumbered"):
            self.edge_numbers[hash_field(event, "edge")].add(
                match(SEQ, field(event, "seq", str))[0]
            )
            if kind == "edge.proposed":
                self.proposals[hash_field(event, "edge")] = event
        elif kind in ("library.founded", "library.moved", "main.ratified"):
            commit = match("[0-9a-f]{40,64}", field(event, "commit", str))[0]
            if kind == "main.ratified" and not self.git.holds(commit, self.approved):
                self.excused_before = number
            self.approved = commit
        elif kind == "landing.judged" and event.get("verdict") == "approved":
            self.approved = match("[0-9a-f]{40,64}", field(event, "to", str))[0]

    # -- Pointers, and requests to models --

    @cached_property
    def past_copies(self) -> dict[str, str]:
        """Every access copy that main has ever held: object id by hash."""
        heads = self.mains + [self.approved] * bool(self.approved and self.git.find(self.approved))
        commits = self.git.run("rev-list", *heads).split()
        changes = self.git.changes(commits, "store/access").values()
        oids = {oid for commit in changes for status, _, oid in commit if status != "D"}
        return {sha256(self.git.find(oid) or b""): oid for oid in oids}

    def locate(self, text: str) -> str | None:
        """The object id of a text, given a pointer without its range."""
        kind, _, name = text.partition(":")
        if kind == "doc":
            return self.copies.get(name) or self.past_copies.get(name)
        return self.record.get(
            turn_path(name) if kind == "turn" else call_path("blobs", name, "txt")
        )

    def resolve(self, pointer: str) -> bytes:
        text, start, end = match(POINTER, pointer).groups()
        oid = self.locate(text)
        require(oid, f"{pointer} names a text that is not there")
        data = self.text(oid)
        first, last = (int(start), int(end)) if start else (0, len(data))
        require(first <= last <= len(data), f"{pointer} lies outside its text")
        splits = any(at < len(data) and data[at] & 0xC0 == 0x80 for at in (first, last))
        require(not splits, f"{pointer} splits a character")
        return data[first:last]

    def given_up(self, pointer: str, number: int) -> bool:
        """Whether it names a source that is gone, and whose loss an administrator ratified."""
        excused = number < self.excused_before and pointer.startswith("doc:")
        return excused and not self.locate(pointer.split("#")[0])

    def check_event_pointers(self) -> None:
        for pointer, number in sorted(self.pointers):  # Sorted, so that each text is read once.
            if self.given_up(pointer, number):
                self.counts["pointers given up"] += 1
                continue
            self.counts["pointers"] += 1
            with self.rule("event-pointer", entry_path(number)):
                self.resolve(pointer)

    def read_call(self, name: str) -> tuple[str, list[dict[str, object]]]:
        """A call's stated hash, and its sections, with those of its parents first."""
        path = call_path("manifests", name, "json")
        require(path in self.record, f"the manifest {name} is not on the record")
        data = self.text(self.record[path])
        require(sha256(data) == name, f"the manifest {name} has another hash")
        manifest = parse(data)
        refuse_newer(field(manifest, "format", int), path)
        sections = field(manifest, "sections", list)
        for section in sections:
            field(section, "kind", str)
            for part in field(section, "parts", list):
                match(POINTER, str(part))
        if optional(manifest, "parent") is not None:
            sections = self.read_call(hash_field(manifest, "parent"))[1] + sections
        return hash_field(manifest, "request"), sections

    def check_call(self, name: str, number: int) -> None:
        """Joins a request's parts again, and compares it with the hash of what was sent."""
        where = call_path("manifests", name, "json")
        with self.rule("call-manifest", where):
            stated, sections = self.read_call(name)
            if any(self.given_up(str(part), number) for part in values_at(sections, ["parts"])):
                self.counts["calls given up"] += 1
                return
            self.counts["calls"] += 1
            with self.rule("call-part", where):
                request = [self.rebuild(section) for section in sections]
                if sha256(canonical(request, nfc=False).encode()) != stated:
                    self.fault(
                        "call-hash", where, "its parts do not give the request that was sent"
                    )

    def rebuild(self, section: dict[str, object]) -> dict[str, object]:
        for picture in values_at(section, ["pictures"]):
            oid = self.record.get(call_path("blobs", str(picture), "png"))
            whole = oid and sha256(self.git.read(oid)) == picture
            require(whole, f"the picture {picture} is missing or altered")
        text = b"".join(self.resolve(part) for part in field(section, "parts", list))
        whole_section = {**section, "text": text.decode(errors="replace")}
        return {k: v for k, v in whole_section.items() if k in ("kind", "id", "text", "pictures")}

    # -- Main --

    def check_main(self, commit: str) -> None:
        files = self.git.files(commit)
        settings = self.git.read(files["carrel.yml"]) if "carrel.yml" in files else b""
        stated = re.search(rb"(?m)^format: *([0-9]{1,9})", settings)
        refuse_newer(int(stated[1]) if stated else 1, "carrel.yml")
        held = self.check_store(files)
        self.copies.update(held)
        self.check_map(files, held)
        self.check_seals(files)
        for path in files:
            if re.fullmatch(r"proposals/[0-9]+/[0-9]+/[0-9]+\.json", path):
                with self.rule("case-malformed", path):
                    self.check_case(path, parse(self.git.read(files[path])))

    def check_case(self, path: str, case: object) -> None:
        """A case file ties main to the record, so that neither can be rewritten alone."""
        self.counts["case files"] += 1
        number = field(case, "proposal", int)
        require(path == f"proposals/{numbered(number)}.json", "it is filed under another number")
        anchor = field(case, "record", dict)
        if self.entry_hashes.get(field(anchor, "entry", int)) != hash_field(anchor, "hash"):
            self.fault("case-anchor", path, f"the record has no such entry {anchor['entry']}")

    def check_store(self, files: dict[str, str]) -> dict[str, str]:
        """Hashes each master and access copy. Returns the sound copies: object id by hash."""
        stored: list[tuple[str, str, int | None]] = []  # Hash, path, and a master's length.
        moves: list[tuple[int, str, str, str]] = []
        listed = set()
        for path, oid in files.items():
            found = re.match(f"manifest/({MANIFEST_KINDS})/", path)
            if not found:
                continue
            with self.rule("manifest-entry", path):
                entry = parse(self.git.read(oid))
                is_stored = found[1] in ("files", "copies")
                name = hash_field(entry, "id") if is_stored else field(entry, "id", str)
                require(path == f"{found[0]}{name[:2]}/{name}.json", "it is filed under another id")
                if found[1] == "moves":
                    file, to = hash_field(entry, "file"), field(entry, "to", str)
                    moves.append((field(entry, "step", int), name, file, to))
                elif found[1] == "aliases":
                    listed.add(str(optional(entry, "path")))
                elif found[1] == "copies":
                    stored.append((name, field(entry, "path", str), None))
                elif is_stored and optional(entry, "path"):  # Null, if it was too large to keep.
                    stored.append((name, field(entry, "path", str), field(entry, "bytes", int)))
        moved = {file: to for _, _, file, to in sorted(moves)}
        held = {}
        for name, path, size in stored:
            path = moved.get(name, path)
            listed.add(path)
            with self.rule("copy-hash" if size is None else "master-hash", path):
                data = self.git.find(files[path]) if path in files else None
                require(data is not None, "it is missing")
                if data and sha256(data) != name and data.startswith(b"version https://git-lfs"):
                    data = self.read_large(path, data, name, size)
                if data is None:
                    continue
                self.counts["access copies" if size is None else "masters"] += 1
                require(sha256(data) == name, "it has not the hash that the manifest gives")
                require(size in (None, len(data)), "it has not the length that the manifest gives")
                if size is None:
                    held[name] = files[path]
        for path in files:
            in_store = re.match(r"store/(masters|access)/(?!README\.md$)", path)
            if in_store and "/." not in path and path not in listed:
                self.fault("store-unlisted", path, "the manifest has no entry for it")
        return held

    def read_large(self, path: str, stub: bytes, name: str, size: int | None) -> bytes | None:
        """The bytes behind a Git LFS pointer, if this clone has them."""
        agrees = {f"oid sha256:{name}".encode(), f"size {size}".encode()} <= set(stub.splitlines())
        require(agrees, "its Git LFS pointer names other bytes than the manifest does")
        with suppress(OSError):
            return (self.git.folder / "lfs/objects" / name[:2] / name[2:4] / name).read_bytes()
        self.unchecked[f"{path} is in Git LFS, and not here. Run: git lfs fetch --all"] = None
        return None

    def check_map(self, files: dict[str, str], held: dict[str, str]) -> None:
        """Each file under map/, in whichever format, is an edge just as it was proposed."""
        paths = edge_files(files)
        if not paths:
            return
        try:
            require("legend.yml" in files, "it is missing")
            legend = read_legend(self.git.read(files["legend.yml"]))
        except ValueError:
            remedy = "Give each operator plain `name:`, `symbol:` and `symmetric:` lines."
            self.unchecked[f"No edge was checked, as legend.yml cannot be read. {remedy}"] = None
            return
        taken: dict[tuple[str, str], str] = {}
        for path in paths:
            self.counts["edge files"] += 1
            data = self.git.read(files[path])
            with self.rule("edge-malformed", path):
                edge = read_edge(path, data, legend)
                other = taken.setdefault((renderer_of(path), edge.seq), path)
                if other != path:
                    self.fault("edge-number", path, f"{other} has the same number")
                self.check_proposed(edge, path, data, legend)
                for pointer in edge.pointers:
                    with self.rule("edge-pointer", path):
                        self.resolve(pointer)
                        is_held = not pointer.startswith("doc:") or pointer[4:68] in held
                        require(is_held, f"{pointer} names a text that is no longer held")
                for node in (edge.subject, edge.target):
                    folder = f"registry/{sha256(node.encode())[:2]}"
                    known = any(f"{folder}/{name}.yml" in files for name in (node, veil(node)))
                    if not known and not node.startswith("edge:"):
                        self.fault("edge-node", path, "one of its nodes is not in the registry")

    def check_proposed(self, edge: Edge, path: str, data: bytes, legend: list[Operator]) -> None:
        digest = edge.hash()
        if digest not in self.proposals:
            self.fault("edge-unrecorded", path, f"no edge with the hash {digest} was proposed")
            return
        event = self.proposals[digest]
        if edge.seq in self.edge_numbers[digest]:
            with suppress(ValueError):
                proposed = edge_from(event, optional(event, "tuple"), legend)._replace(seq=edge.seq)
                forms = (render(proposed, renderer_of(path), veiled) for veiled in (False, True))
                if (path, data.decode()) in forms:
                    return
        self.fault("edge-altered", path, "its name or its text is not what was proposed")

    def check_seals(self, files: dict[str, str]) -> None:
        """A format that the map was migrated from still has the files that its seal lists."""
        for renderer in ("v1", "v2", "json"):
            seal = f"seals/render-{renderer}/SHA256SUMS"
            if seal not in files:
                continue
            rows = self.git.read(files[seal]).decode(errors="replace").splitlines()
            sums = {row[66:]: row[:64] for row in rows if row}
            for path, stated in sums.items():
                self.counts["sealed files"] += 1
                if path not in files or sha256(self.git.read(files[path])) != stated:
                    self.fault("seal-hash", path, f"it is missing, or not as {seal} lists it")
            for path in edge_files(files):
                if renderer_of(path) == renderer and path not in sums:
                    self.fault("seal-unlisted", path, f"{seal} does not list it")


def entry_path(number: int) -> str:
    return f"log/{numbered(number)}.json"


def turn_path(turn: str) -> str:
    return f"transcript/{numbered(match('t([0-9]+)', turn)[1])}.md"


def refuse_newer(stated: int, where: str) -> None:
    if stated > 1:
        raise CannotAudit(f"{where} is in format {stated}. Use an audit.py that knows that format.")


# ---- The command ----


def pasted_hash(text: str) -> str:
    """The first hash in whatever was pasted, even if a line break has split it."""
    text = re.sub("sha-?256", ":", text.lower())
    for attempt in (text, re.sub(r"[\s\u00ad-]", "", text)):
        found = re.search(f"(?<![0-9a-f]){HASH}(?![0-9a-f])", attempt)
        if found:
            return found[0]
    raise CannotAudit(
        "That is not a hash. Paste all 64 digits from the statement's first paragraph.\n"
        "To name a library, put -C before its folder."
    )


def say(line: str) -> None:
    """Prints one line. A name from the library can neither break it nor steer the terminal."""
    print("".join(c if c.isprintable() else ascii(c)[1:-1] for c in line))


def report(audit: Audit, wanted: str | None) -> int:
    counts = ", ".join(f"{kind}: {count}" for kind, count in audit.counts.items())
    say(f"Audit of {', '.join([str(audit.git.folder), *audit.examined])}")
    for paragraph in (
        f"Checked {counts or 'nothing'}.",
        f"Rules covered only in part: {', '.join(PARTLY_COVERED)}.",
        f"Rules left to `carrel check`: {', '.join(NOT_COVERED)}.",
    ):
        print(textwrap.fill(paragraph, 100, subsequent_indent="  ", break_on_hyphens=False))
    print()
    for rule, where, message in audit.faults:
        say(f"FAULT {rule} at {where}: {message}")
    for message in audit.unchecked:
        say(f"NOT CHECKED: {message}")
    if audit.faults:
        say(f"The library is NOT sound. Faults: {len(audit.faults)}.")
    elif audit.unchecked:
        say("No fault was found, but the audit is NOT complete.")
    else:
        say("The library is sound.")
    entry = next((n for n, digest in audit.entry_hashes.items() if digest == wanted), None)
    if entry is not None:
        proviso = " Do not rely on that until the faults are explained." if audit.faults else ""
        say(f"This record holds {wanted}.")
        say(f"It is the hash of entry {entry} of {max(audit.entry_hashes)}.{proviso}")
    elif wanted:
        say(f"This record does NOT hold {wanted}.")
        say(
            "Use the hash in the statement's first paragraph, and `git fetch` if your clone is old."
        )
        return 1
    return 1 if audit.faults else 2 if audit.unchecked else 0


def main() -> int:
    layout = argparse.RawDescriptionHelpFormatter
    parser = argparse.ArgumentParser(prog="audit.py", description=__doc__, formatter_class=layout)
    parser.add_argument("hash", nargs="*", help="the hash, or the sentence that gives it")
    parser.add_argument("-C", dest="folder", type=Path, help="the library to audit")
    args = parser.parse_args()
    if sys.hexversion < 0x03090000:
        parser.error("this needs Python 3.9 or later")
    # The library that this file lies in; or, for a copy that lies in none, the current folder.
    own = Path(__file__).resolve().parent.parent
    is_own = Path(__file__).is_file() and (own / ".git").exists() and (own / "FORMAT.md").exists()
    try:
        wanted = pasted_hash(" ".join(args.hash)) if args.hash else None
        audit = Audit(Git(args.folder or (own if is_own else Path())))
        try:
            audit.run()
        except (GitDamaged, OSError) as error:
            audit.fault("git-damaged", ".git", str(error))
            audit.unchecked["The audit stopped there. Audit another copy of the library."] = None
        return report(audit, wanted)
    except (CannotAudit, GitDamaged) as error:
        print(error, file=sys.stderr)
        return 2


if __name__ == "__main__":
    # A Windows console or a pipe may lack some character, which is no reason to stop.
    sys.stdout = open(1, "w", encoding=sys.stdout.encoding, errors="backslashreplace", buffering=1)
    try:
        sys.exit(main())
    except (KeyboardInterrupt, BrokenPipeError):
        os._exit(2)
