import type { Element } from "hast";
import { attribute, elementsIn, prune, roleOf, wordsOf } from "./tree.ts";

const SITE_ROLE = /\b(?:navigation|banner|contentinfo|complementary|search|(?:alert)?dialog|menu|toolbar)\b/;
const SITE_NAME =
  /(?:^|[\s_-])(?:nav|navbar|navigation|menu|sidebar|breadcrumbs?|cookies?|consent|share|sharing|social|advert\w*|ads?|promo|newsletter|related|recommend\w*|comments|masthead|site-header|footer|toolbar|skip|editsection|headerlink)(?:$|[\s_-])/i;
const CONTENT_NAME = /(?:^| )(?:(?:main|article|post|entry)[-_]?(?:content|body)?|content)(?: |$)/i;

/** The part of a web page that is the article, without the site's menus, banners and links. Alters `body`. */
export function articleOf(body: Element, title: string | undefined): Element {
  const whole = proseIn(body);
  // Whatever it is called, a part that holds most of the prose is kept.
  prune(body, (one) => isSitePart(one) && !(proseIn(one) > whole / 2));
  const kept = proseIn(body);
  const article = elementsIn(body).findLast((one) => isContent(one) && proseIn(one) > 0.8 * kept) ?? body;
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
  return element.tagName === "header" && !elementsIn(element).some((one) => one === heading);
}

function isSitePart(element: Element): boolean {
  const names = `${attribute(element, "className")} ${attribute(element, "id")}`;
  if (/(?:foot|end|side)note/i.test(`${names} ${roleOf(element)}`)) return false;
  if (/^(?:nav|aside|footer|form|dialog)$/.test(element.tagName) || SITE_ROLE.test(roleOf(element))) {
    return !elementsIn(element).some((one) => /^(?:fn|footnote)/i.test(attribute(one, "id")));
  }
  // A section's id is often made from its heading, as in `related-work`.
  const [first] = element.children.filter((child) => child.type === "element");
  const isSection = /^h\d$/.test(element.tagName) || /^h\d$/.test(first?.tagName ?? "");
  const chosen = isSection ? attribute(element, "className") : names;
  return SITE_NAME.test(chosen) || attribute(element, "id") === "comments";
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
