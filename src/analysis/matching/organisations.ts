import { getDomainWithoutSuffix } from 'tldts';
import { nameKey } from '../entities/name-key.ts';
import { kindOfWord } from '../entities/words.ts';
import { isSameName } from '../profile/victims.ts';
import { cutAtWord } from '../text/sentences.ts';
import { tokenize } from '../text/tokens.ts';
import data from './data/words.json' with { type: 'json' };
import { stemOfToken } from './words.ts';

const LEGAL_FORMS = new Set(data.legalForms.split(' '));
const LONGEST_KEY = 100;
const HOST = /^(?:https?:\/\/)?(?:www\.)?((?:[\w-]+\.){1,5}[a-z]{2,12})\/?$/i;
const ASIDE = /\[[^\]]*\]|\([^)]*\)/g;

export const hostOf = (name: string) => HOST.exec(name)?.[1]?.toLowerCase();

/** Without legal form, asides or domain ending: "Contoso, Inc." and "www.contoso.com" are both "Contoso". */
function coreOf(name: string) {
  const label = getDomainWithoutSuffix(HOST.exec(name)?.[1] ?? '');
  const words = tokenize(label ?? name.replace(ASIDE, ' ')).filter(({ isWord }) => isWord);
  const core = words.filter(({ key }) => !LEGAL_FORMS.has(nameKey(key)));
  return core.length > 0 ? core : words;
}

export interface Organisation {
  name: string;
  core: string;
  key: string;
  stems: string[];
  /** The stem of a first word that is no English word, by which the press shortens the name. */
  brand: string | undefined;
}

export function organisationOf(name: string): Organisation {
  const words = coreOf(name);
  const core = words.map(({ text }) => text).join(' ') || name;
  const [first] = words;
  const isBrand = first && first.key.length > 3 && kindOfWord(first.key) === 'coined';
  return {
    name,
    core,
    key: cutAtWord(nameKey(core), LONGEST_KEY),
    stems: words.map(stemOfToken).filter(Boolean),
    brand: isBrand ? stemOfToken(first) : undefined,
  };
}

export const isSameOrganisation = (a: Organisation, b: Organisation) => a.key === b.key || isSameName(a.core, b.core);
