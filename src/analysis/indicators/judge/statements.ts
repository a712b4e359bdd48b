import { isHash } from '../kinds.ts';
import { textBefore } from '../text.ts';
import { anyOf, phrase } from './cues.ts';
import type { Mention } from './mentions.ts';
import type { Setting } from './setting.ts';

// What a report says outright about a value. These overrule the weighing, so each demands that the words
// be about this value: "the legitimate domain X" counts, and "X mimics a legitimate domain" does not.

/** A word that can stand between an adjective and its noun: not a preposition, and not a verb in the past tense. */
const QUALIFIER = String.raw`(?!(?:to|from|with|via|by|on|in|into|and|but|while|that|which|using|\w+ed)\b)[a-z\d](?:[\w-]|\.\w)*,?`;
const SUBJECT = anyOf('subjects');
const DECEPTIVE = phrase`${anyOf('deceptive')}`;
const AS_UNVETTED = phrase`${anyOf('vetting', 'sharedAddress')}`;
const CMS_PATH = /\/wp-(?:content|includes|admin)\/|\/components\/com_/;
const DECEPTION_REACH = 24;

interface Description {
  /** "the legitimate domain X" */
  leading: RegExp;
  /** "the following legitimate domains test the connection:" */
  introducing: RegExp;
  /** "Legitimate domains", perhaps above a column's heading */
  heading: RegExp;
  /** "two legitimate domains, X and Y" */
  counting: RegExp;
  /** "X is legitimate", "X (legitimate)" */
  trailing: RegExp;
}

function describedAs(attribute: string, predicate: string): Description {
  const nounPhrase = `${attribute},?(?: ${QUALIFIER}){0,2} ${SUBJECT}`;
  const copula = '(?:is|are|was|were)';
  return {
    leading: phrase`(?:${attribute}|${nounPhrase})(?:\W{1,3}${anyOf('hashLabels')})?[\s:("“'‘]*$`,
    introducing: phrase`(?:following|these) (?:${nounPhrase}|(?:\w+ ){1,2}${copula} ${predicate})`,
    heading: phrase`(?:^|\n)\W*(?:legitimate )?${nounPhrase}:?(?:\n[^\n.:]{1,30})?$`,
    counting: phrase`\b(?:two|three|four|five) ${nounPhrase},\s*$`,
    trailing: phrase`^["”'’]?(?:,?(?: which)? ${copula} |\s*[-–—:|,(\t]\s*)(?:(?:an?|the|also|all|both|likely|probably|legitimate but) )*${predicate}(?![-_.]\w)`,
  };
}

const AS_LEGITIMATE = describedAs(anyOf('legitimate', 'authentic'), anyOf('legitimate'));
const AS_COMPROMISED = describedAs(anyOf('compromised'), anyOf('compromised'));

/** Where in a mention's lead it is so described, or -1. */
function describedAt({ leading, introducing, heading, counting }: Description, { lead, listed }: Mention): number {
  const followsIntroduction = listed || /[.:]\W*$/.test(lead);
  const patterns = [leading, counting, ...(followsIntroduction ? [introducing] : []), ...(listed ? [heading] : [])];
  return Math.max(...patterns.map((pattern) => lead.search(pattern)));
}

export function isCalledLegitimate(mention: Mention): boolean {
  const { kind, lead, tail, listed, url } = mention;
  if (AS_LEGITIMATE.trailing.test(tail)) return !url?.path && !isCalledCompromised(mention) && !/\bbut\b/.test(tail);
  const position = describedAt(AS_LEGITIMATE, mention);
  // A link on a legitimate service may still lead to the attacker's content.
  if (position < 0 || url?.path || isCalledCompromised(mention)) return false;
  // A real site that is being imitated stands right after "legitimate"; a list after such a sentence holds the imitations.
  const namesTheOriginal = kind === 'domain' && !listed && !/:\s*$|\bnot\b/.test(lead);
  return namesTheOriginal || !DECEPTIVE.test(textBefore(lead, position, DECEPTION_REACH));
}

export function isCalledCompromised(mention: Mention): boolean {
  if (isHash(mention.kind)) return false;
  return describedAt(AS_COMPROMISED, mention) >= 0 || AS_COMPROMISED.trailing.test(mention.tail);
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
