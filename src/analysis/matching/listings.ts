import { isIncidentClass } from '../profile/types.ts';
import { inTitle, mentions, type Subject } from './evidence.ts';
import { isSameOrganisation, type Organisation, shareWebsite } from './organisations.ts';

/**
 * The victim that a leak-site post shares with another report. A post has no wording to compare, and may precede
 * the news by months, so the name decides: the other report must give it as its victim, or tell of an incident there.
 */
export function listedVictim(a: Subject, b: Subject): string | undefined {
  const [listing, other] = a.card.form === 'listing' ? [a, b] : [b, a];
  const [victim] = listing.victims;
  if (listing.card.form !== 'listing' || !victim) return undefined;
  const sameGang = [...listing.threats].some((name) => other.threats.has(name));
  // Among thousands of posts, "Contoso Dental" and "Contoso" are two companies, as are contoso.de and contoso.com.
  if (other.card.form === 'listing') {
    const isSame = ({ host, key }: Organisation) => (host && victim.host ? host === victim.host : key === victim.key);
    return sameGang && other.victims.some(isSame) ? victim.name : undefined;
  }

  const isIncident = isIncidentClass(other.card.eventClass);
  if (other.victims.some((named) => named.key === victim.key || shareWebsite(named, victim))) return victim.name;
  // A name that is not known for the victim's may be a researcher's, unless the story is of an incident.
  const isSuspected = (one: Organisation) =>
    (shareWebsite(one, victim) || (!one.host && one.key === victim.key)) && (isIncident || one.host !== undefined);
  if (other.card.suspects.some(isSuspected)) return victim.name;
  // One ordinary word is part of too many names.
  const isDistinct = victim.brand !== undefined || victim.stems.length > 1;
  const isNamed = other.victims.some((named) => isSameOrganisation(named, victim));
  const isInTitle = victim.stems.some((stem) => inTitle(other, stem));
  const isSubject = isNamed || (isIncident && isInTitle && other.victims.length === 0);
  const isMentioned = mentions(other, victim);
  return (sameGang ? isNamed || isMentioned : isDistinct && isSubject && isMentioned) ? victim.name : undefined;
}
