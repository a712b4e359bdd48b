import { isHash } from '../kinds.ts';
import { textBefore } from '../text.ts';
import { anyOf, phrase } from './cues.ts';
import type { Mention } from './mentions.ts';
import type { Setting } from './setting.ts';

// What a report says outright about a value. These overrule the weighing, so each demands that the words
// be about this value: "the legitimate domain X" counts, and "X mimics a legitimate domain" does not.

const DESCRIBING_WORD = String.raw`(?!(?:to|from|with|via|by|on|in|into|and|but|while|that|which|using)\b)[a-z\d-]+,?`;
const LEGITIMATE = anyOf('legitimate');
const COMPROMISED = anyOf('compromised');
const DECEPTIVE = phrase`${anyOf('deceptive')}`;
const DUAL_USE_TOOL = phrase`${anyOf('dualUseTools')}`;
const FILE_NAME = /\w\.[a-z]\w{1,3}\b/i;
const ROW_WINDOW = 200;
const CMS_PATH = /\/wp-(?:content|includes|admin)\/|\/components\/com_/;

interface Description {
  /** "the legitimate domain X" */
  leading: RegExp;
  /** "the following legitimate domains:" */
  introducing: RegExp;
  /** "X is legitimate", "X (legitimate)" */
  trailing: RegExp;
}

function describedAs(adjective: string): Description {
  return {
    leading: phrase`${adjective},?(?: ${DESCRIBING_WORD}){0,3}[\s:("“'‘]*$`,
    introducing: phrase`(?:following|these) (?:\w+ ){0,3}${adjective}|(?:^|\n)\W*${adjective}[^\n.]{0,40}$`,
    trailing: phrase`^["”'’]?(?:,?(?: which)? (?:is|are|was|were) |\s*[-–—:|,(\t]\s*)(?:(?:an?|the|also|all|both|likely|probably) )*${adjective}`,
  };
}

const AS_LEGITIMATE = describedAs(LEGITIMATE);
const AS_COMPROMISED = describedAs(COMPROMISED);
const AS_UNVETTED = phrase`${anyOf('vetting', 'sharedAddress')}`;

function describes({ leading, introducing, trailing }: Description, { lead, tail, listed }: Mention): boolean {
  return leading.test(lead) || trailing.test(tail) || (listed && introducing.test(lead));
}

export function isCalledLegitimate(mention: Mention): boolean {
  if (!describes(AS_LEGITIMATE, mention) || isCalledCompromised(mention)) return false;
  if (AS_LEGITIMATE.trailing.test(mention.tail)) return !/-looking|\bbut\b/.test(mention.tail);
  const qualifier = mention.lead.split(new RegExp(LEGITIMATE, 'i'), 1)[0]?.slice(-24) ?? '';
  // A real site that is being imitated stands right after "legitimate"; a list after such a sentence holds the imitations.
  const namesTheOriginal = mention.kind === 'domain' && !mention.listed && !/:\s*$|\bnot\b/.test(mention.lead);
  // A link on a legitimate service may still lead to the attacker's content.
  return !mention.url?.path && (namesTheOriginal || !DECEPTIVE.test(qualifier));
}

export function isCalledCompromised(mention: Mention): boolean {
  return !isHash(mention.kind) && describes(AS_COMPROMISED, mention);
}

/** Attackers hide their files among those of a content management system on sites they have broken into. */
export function isOnCompromisedSite(mention: Mention): boolean {
  return CMS_PATH.test(mention.url?.path ?? '') || isCalledCompromised(mention);
}

export function needsVetting({ kind, start, tail }: Mention, setting: Setting): boolean {
  const sentence = setting.caveatAt(start)?.sentence;
  if (sentence === undefined) return AS_UNVETTED.test(tail);
  const named = {
    hashes: /\b(?:hash|file)/i.test(sentence),
    addresses: /\b(?:IPs?|addresses)\b/i.test(sentence),
    names: /\b(?:domain|URL)/i.test(sentence),
  };
  if (!Object.values(named).includes(true)) return true;
  if (isHash(kind)) return named.hashes;
  return kind === 'ip' || kind === 'cidr' ? named.addresses : named.names;
}

/** Malware borrows the names of real tools, so the name alone is not enough: the report must speak of legitimate ones. */
export function isHashOfLegitimateTool(mention: Mention, setting: Setting): boolean {
  if (!isHash(mention.kind) || !setting.speaksOfLegitimateTools) return false;
  const label = labelOf(mention, setting.text);
  return DUAL_USE_TOOL.test(label) && !DECEPTIVE.test(label);
}

/** The words that name a hash's file: those beside it, or else the cell above. */
function labelOf({ start, tail }: Mention, text: string): string {
  const lines = textBefore(text, start, ROW_WINDOW).split('\n');
  const beside = `${lines.pop()?.slice(-60)} ${tail.slice(0, 60)}`;
  if (FILE_NAME.test(beside) || DUAL_USE_TOOL.test(beside)) return beside;
  const above = lines.findLast((line) => line.trim() !== '') ?? '';
  return /[\da-f]{32}/i.test(above) ? beside : `${above} ${beside}`;
}
