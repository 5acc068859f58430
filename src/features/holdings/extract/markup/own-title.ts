import type { Element } from "hast";
import { folded } from "../sections.ts";
import { attribute, elementsIn, isCalled, roleOf, wordsOf } from "./tree.ts";

const DIVIDER = /\s+(?:[|–—·•»«/-]|::)\s+|:\s+/g;
const BRAND = /^(?:(?:site|blog)[-_]?(?:title|name|branding)|logo|(?:navbar-)?brand|masthead)$/i;
const HOME = /^(?:(?:https?:)?\/\/[^/]+\/?|\/)(?:index\.\w+)?$/;

const headingsIn = (parent: Element): Element[] =>
  elementsIn(parent).filter(({ tagName }) => /^h[1-4]$/.test(tagName));

/** What a page calls its site: its brand, its link home, or a banner's heading that is part of the page's name. */
export function siteNamesIn(body: Element, named: string[]): string[] {
  const elements = elementsIn(body);
  const inArticle = new Set(
    elements.filter(({ tagName }) => /^(?:article|main)$/.test(tagName)).flatMap(headingsIn),
  );
  const isBanner = (one: Element): boolean =>
    one.tagName === "header" ||
    /banner/.test(roleOf(one)) ||
    isCalled(one, /^(?:site-)?header$/) ||
    attribute(one, "id") === "header";
  const inBanner = elements
    .filter(isBanner)
    .flatMap(headingsIn)
    .filter((one) => !inArticle.has(one));
  const others = headingsIn(body).filter((one) => !inBanner.includes(one));
  const outranked =
    [...inArticle].some(({ tagName }) => tagName === "h1") ||
    others.some((one) => named.some((name) => isPartOf(name, wordsOf(one))));
  const brands = elements.filter(
    (one) => isCalled(one, BRAND) || BRAND.test(attribute(one, "id")) || HOME.test(attribute(one, "href")),
  );
  return [...brands, ...(outranked ? inBanner : [])].map(wordsOf).filter(Boolean);
}

/** `named` is what the page's tags call it, best first. Those often have the site's name at one end. */
export function ownTitle(article: Element, named: string[], siteNames: string[]): string | undefined {
  const sites = new Set(siteNames.map(folded));
  const isOwn = (words: string): boolean => words !== "" && !sites.has(folded(words));
  const names = named
    .filter(isOwn)
    .map((name) => cutsOf(name).find(([, other]) => !isOwn(other))?.[0] ?? name);
  const headings = headingsIn(article).filter((one) => isOwn(wordsOf(one)));
  const words = headings.map(wordsOf);
  const first = headings.find(({ tagName }) => tagName === "h1");
  // Where only a lesser heading bears the page's whole name, as a post does under its blog's, it must come first.
  const opening = words.slice(0, headings.indexOf(first as Element) + 3);
  const same = names.map((name) => opening.find((one) => folded(one) === folded(name))).find(Boolean);
  const part = opening.findLast((one) => names.some((name) => isPartOf(name, one)));
  const isUnderSite = headingsIn(article).length > headings.length && names.length === 0;
  return (
    (same === words[0] && names.length === 1 ? same : undefined) ??
    part ??
    (first && wordsOf(first)) ??
    names[0] ??
    (isUnderSite ? words[0] : undefined)
  );
}

/** Each way to cut a name in two at a divider, with either half first. */
function cutsOf(name: string): [string, string][] {
  return [...name.matchAll(DIVIDER)].flatMap(({ 0: divider, index }): [string, string][] => {
    const [left, right] = [name.slice(0, index), name.slice(index + divider.length)];
    return [
      [left, right],
      [right, left],
    ];
  });
}

function isPartOf(name: string, words: string): boolean {
  return (
    words !== "" &&
    [name, ...cutsOf(name).map(([half]) => half)].some((half) => folded(half) === folded(words))
  );
}
