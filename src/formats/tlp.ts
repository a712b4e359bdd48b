/** Least strict first. */
export const TLPS = ['TLP:CLEAR', 'TLP:GREEN', 'TLP:AMBER', 'TLP:AMBER+STRICT', 'TLP:RED'] as const;
export type Tlp = (typeof TLPS)[number];

/** FIRST's colours, which are meant to stand on black. */
export const TLP_COLOURS: Record<Tlp, string> = {
  'TLP:CLEAR': '#ffffff',
  'TLP:GREEN': '#33ff00',
  'TLP:AMBER': '#ffc000',
  'TLP:AMBER+STRICT': '#ffc000',
  'TLP:RED': '#ff2b2b',
};

/** Reads a marking in any case, with or without its prefix. TLP 1's WHITE is CLEAR. */
export function readTlp(text: string): Tlp | undefined {
  const level = text
    .toUpperCase()
    .replace(/^TLP[\s:_-]*/, '')
    .replace(/[\s+_-]+/, '+');
  return TLPS.find((tlp) => tlp === `TLP:${level === 'WHITE' ? 'CLEAR' : level}`);
}

export const mayBeShared = (tlp: Tlp) => tlp === 'TLP:CLEAR' || tlp === 'TLP:GREEN';

const RESTRICTED = String.raw`TLP[ :_-]{1,3}(?:RED|GREEN|AMBER(?:[ +_-]{1,3}STRICT)?)\b`;
// A banner opens a line, after a label at most, or closes one after a separator. A sentence about TLP does neither.
const BANNER = new RegExp(
  String.raw`^[^\w\n]{0,40}(?:[a-z ]{1,30}: {0,40})?(${RESTRICTED})|(?:[|/([–—-] {0,3}|\t|  )(${RESTRICTED})[^\w\n]{0,40}$`,
  'gim',
);

/** The strictest marking among a text's banners, if any of them limits who may read it. */
export function restrictingBanner(text: string): Tlp | undefined {
  if (!/tlp/i.test(text)) return undefined;
  const banners = new Set(Array.from(text.matchAll(BANNER), (match) => readTlp(match[1] ?? match[2] ?? '')));
  return TLPS.findLast((tlp) => banners.has(tlp));
}
