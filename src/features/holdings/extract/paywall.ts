import { type Extraction, unreadable } from "./extraction.ts";
import { isReferencesHeading } from "./sections.ts";

const PAYWALL = unreadable(
  "paywall",
  "This is a publisher's log-in or purchase page, saved in place of the article.",
  "Sign in through your library, download the article itself, and add that. If this is the work itself, /release it.",
);

export function paywalled(read: Extraction): Extraction {
  return read.readable ? { ...PAYWALL, overruled: read } : PAYWALL;
}

/** Says that the text is being withheld. */
const DENIAL =
  /preview of subscription content|you (?:do not|don['’]t) (?:currently )?have (?:full )?access to|you (?:currently )?have no access|(?:log|sign) ?in (?:or \w+ )?to (?:read|view|access|continue reading|download) (?:th(?:is|e) )?(?:full|article|content|chapter)|(?:subscription|purchase) (?:is )?required|(?:only available|available only) to subscribers|subscribe to (?:continue|keep) reading|does not (?:have access|subscribe) to this|^\W*access (?:is )?denied\W*$|enable javascript and cookies to continue|verify (?:that )?you are (?:a )?human|sie haben keinen zugriff|réservée? aux abonnés/i;

/** Ways in that are on offer. A whole article may carry these too. */
const OFFERS = [
  /\b(?:buy|purchase|rent) (?:this |the |full |instant |short-term )*(?:article|chapter|pdf|access|now|options)|add to (?:cart|basket)|pay[- ]per[- ]view|(?:artikel|kapitel) kaufen|acheter (?:cet |l['’])article|comprar (?:el )?artículo/i,
  /(?:access|log ?in|sign ?in) (?:through|via|with) (?:your |an? )?(?:institution|library)|institutional (?:access|log ?in|sign[- ]?in)|shibboleth|openathens/i,
  /\bget (?:full )?access\b|access options|check (?:for )?access|subscribe to (?:this |the )?journal|already (?:a subscriber|have an account)/i,
  /\b(?:24|48)[- ]hours? (?:of )?(?:online )?access|(?:[$€£]|\b(?:USD|EUR|GBP)) ?\d+[.,]\d\d\b/i,
  /forgot(?:ten)? (?:your )?password|^\W*password\W*$/i,
];
const PRICE_OFFER = 3;
const NOTICE_CHARS = 300;
const PARAGRAPH_CHARS = 200;
const PREVIEW_CHARS = 5000;
const ABSTRACT_CHARS = 2500;

/**
 * Whether a page stands in for an article: it has little prose, and notices that ask for money or a password.
 * `surroundings` is the rest of a web page, a block to a line.
 */
export function isPaywall(markdown: string, surroundings = ""): boolean {
  const blocks = markdown.split(/\n{2,}|\n(?=- )/).map((block) => block.replace(/\]\(\S+\)/g, ""));
  const end = blocks.findIndex((block) => isReferencesHeading(block.replace(/^#+ /, "").trim()));
  const prose = blocks.slice(0, end < 0 ? undefined : end).filter(({ length }) => length > PARAGRAPH_CHARS);
  const proseChars = prose.reduce((sum, { length }) => sum + length, 0);
  if (proseChars > PREVIEW_CHARS) return false;
  const inside = noticesIn(blocks);
  const everywhere = [...inside, ...noticesIn(surroundings.split("\n"))];
  if (everywhere.some((notice) => DENIAL.test(notice))) return true;
  if (proseChars > ABSTRACT_CHARS) return false;
  if (offersIn(inside).length >= 2 || (prose.length <= 1 && offersIn(everywhere).length >= 2)) return true;
  return (
    markdown.length < PARAGRAPH_CHARS && offersIn(everywhere).some((offer) => offer !== OFFERS[PRICE_OFFER])
  );
}

/** An essay about paywalls quotes their words, but within its paragraphs. */
function noticesIn(blocks: string[]): string[] {
  return blocks.filter(({ length }) => length <= NOTICE_CHARS);
}

function offersIn(notices: string[]): RegExp[] {
  return OFFERS.filter((offer) => notices.some((notice) => offer.test(notice)));
}
