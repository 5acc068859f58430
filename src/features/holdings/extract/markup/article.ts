import type { Element } from "hast";
import { attribute, elementsIn, isCalled, prune, roleOf, wordsOf } from "./tree.ts";

const SITE_ROLE = /\b(?:navigation|banner|contentinfo|complementary|search|(?:alert)?dialog|menu|toolbar)\b/;
const SITE_NAME =
  /(?:^|[\s_-])(?:nav|navbar|navigation|menu|sidebar|breadcrumbs?|cookies?|consent|share|sharing|social|advert\w*|ads?|promo|newsletter|related|recommend\w*|comments|masthead|site-header|footer|toolbar|skip)(?:$|[\s_-])/i;
const NEVER_ARTICLE =
  /(?:^| )(?:(?:site|main|top)[-_])?(?:nav|navbar|breadcrumbs?|advert(?:isement)?|ads?|promo|newsletter|comments|sharedaddy)(?:[-_](?:area|banner|bar|box|container|list|section|sign-?up|slot|wrapper))?(?: |$)/i;
const SITE_FRAME =
  /sidebar|footer|masthead|site-header|menu|nav|toolbar|(?:related|recommended)[-_](?:posts|articles|stories)/i;
const NOTICE_NAME = /cookie|consent|gdpr|onetrust|didomi|modal|overlay|(?:^|[\s_-])cmp/i;
const EDITING = /editsection|headerlink|^mw-portlet$|^subscription-widget/;
const SENTENCE_CHARS = 25;
const PASSAGE_CHARS = 80;
const CONTENT_NAME = /(?:^| )(?:(?:main|article|post|entry)[-_]?(?:content|body)?|content)(?: |$)/i;

/** The part of a web page that is the article, without the site's menus, banners and links. Alters `body`. */
export function articleOf(body: Element, title: string | undefined): Element {
  // However much a dialog says, it is not the article, unless the article was opened in it.
  const all = proseIn(body);
  prune(
    body,
    (one) =>
      isDialog(one) &&
      proseIn(one) < all &&
      (isAboutCookies(one) || proseIn(one) <= all / 2) &&
      !elementsIn(one).some(({ tagName }) => /^(?:article|main)$/.test(tagName)),
  );
  const whole = proseIn(body);
  const contents = elementsIn(body).filter((one) => isContent(one) && proseIn(one) > whole / 3);
  const narrowest = contents.find(({ tagName }) => tagName === "article") ?? contents.at(-1);
  const inside = new Set(narrowest && elementsIn(narrowest));
  const inSentences = new Set(
    elementsIn(body)
      .filter(({ tagName }) => /^(?:p|h\d|table|figcaption|figure|blockquote)$/.test(tagName))
      .filter((one) => proseIn(one) < whole / 2 || one.tagName === "p")
      // A figure has its source in a footer, but may have buttons for sharing too.
      .flatMap((one) =>
        elementsIn(one).filter((part) => one.tagName !== "figure" || part.tagName === "footer"),
      ),
  );
  // Whatever it is called, a part that holds most of the prose is kept.
  prune(
    body,
    (one) =>
      isCalled(one, EDITING) ||
      (!inSentences.has(one) && isSitePart(one, inside.has(one)) && !(proseIn(one) > whole / 2)),
  );
  const [kept, passages] = [proseIn(body), passagesIn(body, PASSAGE_CHARS)];
  const holdsAll = (one: Element): boolean =>
    isContent(one) && proseIn(one) > 0.8 * kept && passagesIn(one, PASSAGE_CHARS) === passages;
  const candidates = elementsIn(body).filter(holdsAll);
  const article = candidates.find(({ tagName }) => tagName === "article") ?? candidates.at(-1) ?? body;
  const headings = elementsIn(body).filter(({ tagName }) => tagName === "h1");
  const heading = headings.find((one) => wordsOf(one) === title) ?? headings.at(-1);
  if (article === body) {
    body.children = body.children.filter(
      (child) => child.type !== "element" || !isSiteHeader(child, heading),
    );
  } else if (heading && !elementsIn(article).some(({ tagName }) => tagName === "h1")) {
    article.children.unshift(heading);
  }
  return article;
}

function isSiteHeader(element: Element, heading: Element | undefined): boolean {
  return (
    element.tagName === "header" &&
    passagesIn(element, PASSAGE_CHARS) === 0 &&
    !elementsIn(element).some((one) => one === heading)
  );
}

export function isDialog(element: Element): boolean {
  const names = `${attribute(element, "className")} ${attribute(element, "id")}`;
  return (
    element.tagName === "dialog" ||
    /dialog\b/.test(roleOf(element)) ||
    attribute(element, "ariaModal") === "true" ||
    (NOTICE_NAME.test(names) &&
      isAboutCookies(element) &&
      !elementsIn(element).some(({ tagName }) => tagName === "h1") &&
      !/^(?:p|section|article|main|body)$/.test(element.tagName))
  );
}

function isAboutCookies(element: Element): boolean {
  return /\b(?:use[sd]?|accept|allow|manage|verwende[nt]|utilis\w+|utiliza\w*|usamos)\b.{0,40}\bcookies|\bcookie (?:policy|settings|preferences)|your privacy|our partners/i.test(
    wordsOf(element),
  );
}

/** A name alone does not condemn a part: "social-behaviour" and "related-work" are an article's own. */
function isSitePart(element: Element, inArticle: boolean): boolean {
  const { tagName } = element;
  const names = `${attribute(element, "className")} ${attribute(element, "id")}`;
  if (/(?:foot|end|side)note/i.test(`${names} ${roleOf(element)}`)) return false;
  // A section's id is often made from its heading, as in `related-work`.
  const [first] = element.children.filter((child) => child.type === "element");
  const isSection = /^h\d$/.test(tagName) || /^h\d$/.test(first?.tagName ?? "");
  const chosen = isSection ? attribute(element, "className") : names;
  if (tagName === "nav" || NEVER_ARTICLE.test(chosen) || attribute(element, "id") === "comments") return true;
  const isAside = /^(?:aside|footer|form)$/.test(tagName) || SITE_ROLE.test(roleOf(element));
  if (!isAside && !SITE_NAME.test(chosen)) return false;
  if (elementsIn(element).some((one) => /^(?:fn|footnote)/i.test(attribute(one, "id")))) return false;
  if (!inArticle && (isAside || SITE_FRAME.test(chosen))) return true;
  return tagName === "form" || !(/^h\d$/.test(tagName) || hasOwnWords(element));
}

function hasOwnWords(element: Element): boolean {
  const words = wordsOf(element);
  return (
    proseIn(element) > words.length / 2 &&
    (passagesIn(element, SENTENCE_CHARS) > 0 || /\p{L} .*[.!?。]|\d.* \p{L}+ \p{L}/u.test(words))
  );
}

/** How many tables, captions and paragraphs of some length it has. */
function passagesIn(element: Element, minChars: number): number {
  return elementsIn(element).filter(
    (one) =>
      /^(?:th|figcaption)$/.test(one.tagName) ||
      (/^(?:p|li|dd|td|blockquote)$/.test(one.tagName) && proseIn(one) >= minChars),
  ).length;
}

function isContent(element: Element): boolean {
  return (
    /^(?:article|main)$/.test(element.tagName) ||
    /\bmain\b/.test(roleOf(element)) ||
    CONTENT_NAME.test(attribute(element, "id"))
  );
}

/** How much text it has outside links. */
function proseIn(element: Element): number {
  const links = elementsIn(element).filter(({ tagName }) => tagName === "a");
  return links.reduce((rest, link) => rest - wordsOf(link).length, wordsOf(element).length);
}
