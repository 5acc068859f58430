import type { HonoRequest } from "hono";
import { html } from "hono/html";
import { ANY_READING_FLAG, Browsing, type Catalogue } from "../../../features/catalogue/browsing.ts";
import { flagCalled } from "../../../features/catalogue/flags.ts";
import { disclosed } from "../../../kernel/disclosure/disclose.ts";
import { isSameTag } from "../../../kernel/library/tags.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";
import type { Html } from "../layout.ts";
import { Mistake } from "../requests.ts";

export const FILTERS = ["words", "kind", "since", "until", "tag", "flag"];

export type Asked = Record<string, string>;

/** The filters and the order that an address gives. */
export function askedIn(request: HonoRequest): Asked {
  const given = [...FILTERS, "sort", "order"].map((name) => [name, request.query(name)?.trim()]);
  return Object.fromEntries(given.filter(([, value]) => value));
}

/** For an act on all the works that an address lists. */
export function browsingIn(request: HonoRequest): Browsing {
  const { data, error } = Browsing.safeParse(askedIn(request));
  if (data) return data;
  throw new Mistake(String(error.issues[0]?.path[0]), error.issues[0]?.message ?? "");
}

export function catalogueUrl(asked: Asked, path: string = "/holdings"): string {
  const query = new URLSearchParams(asked).toString();
  return query ? `${path}?${query}` : path;
}

export function figure(number: number): string {
  return number.toLocaleString("en");
}

/** Each choice is a value and its words. One that was asked for is offered even if no work has it. */
export function options(choices: [string, string][], asked: string | undefined, any: string): Html {
  const chosen = asked && (choices.find(([value]) => isSameTag(value, asked)) ?? [asked, `${asked} (0)`]);
  const all = chosen && !choices.includes(chosen) ? [...choices, chosen] : choices;
  return html`<option value="">${any}</option>${all.map(
    (one) => html`<option value="${one[0]}" ${one === chosen && "selected"}>${one[1]}</option>`,
  )}`;
}

function counted(tallies: [string, number][], label: (value: string) => string = String): [string, string][] {
  return tallies.map(([value, number]) => [value, `${label(value)} (${figure(number)})`]);
}

export function tagChoices(view: LibraryView, { tags }: Catalogue): [string, string][] {
  const labels = disclosed(
    view,
    counted(tags).map(([, label]) => label),
  );
  return tags.map(([tag], place) => [tag, labels[place] ?? tag]);
}

export function filterForm(
  view: LibraryView,
  catalogue: Catalogue,
  asked: Asked,
  mistake?: { field: string; words: string },
): Html {
  const { kinds, flags } = catalogue;
  const year = (name: string, label: string): Html => {
    const isWrong = mistake?.field === name;
    return html`<div><label>${label} <input name="${name}" value="${asked[name]}" inputmode="numeric" autocomplete="off" ${
      isWrong && html`aria-invalid="true" aria-errormessage="wrong-year" autofocus`
    }></label>${isWrong && html`<p id="wrong-year" class="mistake" role="alert">${mistake.words}</p>`}</div>`;
  };
  const choice = (name: string, label: string, choices: [string, string][]): Html =>
    html`<label>${label} <select name="${name}">${options(choices, asked[name], "Any")}</select></label>`;
  const kept = ["sort", "order"].map(
    (name) => asked[name] && html`<input type="hidden" name="${name}" value="${asked[name]}">`,
  );
  return html`<form id="works" class="filters" action="/holdings#works" aria-label="Filter the works">${kept}
  <label class="across">Title or author <input type="search" name="words" value="${asked.words}"></label>
  ${choice("tag", "Tag", tagChoices(view, catalogue))}${choice("kind", "Kind", counted(kinds))}
  ${year("since", "From year")}${year("until", "To year")}
  ${choice("flag", "Flag", [[ANY_READING_FLAG, "Any trouble in reading"], ...counted(flags, (flag) => flagCalled(flag).label)])}
  <button class="quiet">Filter</button>
</form>`;
}
