import { counted } from '../../platform/text.ts';
import { formatDate } from '../../platform/time.ts';
import { inert } from '../defang.ts';
import type { Tlp } from '../tlp.ts';
import type { Block, Column, Fact, Line, Outline } from './blocks.ts';
import { countTactics, tacticName } from './tactics.ts';
import type { Brief, BriefOccurrence, BriefThreat, Chapter, CitedSource, Statement } from './types.ts';
import {
  capitalised,
  citedAddress,
  citing,
  dates,
  indicatorValue,
  name,
  names,
  prose,
  ranges,
  remark,
} from './wording.ts';

const MOST_INDICATORS = 300;

const SHARING: Record<Tlp, string> = {
  'TLP:CLEAR': 'May be shared with anyone',
  'TLP:GREEN': 'May be shared within your community, but not in public',
  'TLP:AMBER': 'Only for those in your organization and its clients who need to know',
  'TLP:AMBER+STRICT': 'Only for those in your organization who need to know',
  'TLP:RED': 'Only for its individual recipients',
};

const SEEN_IN: Column = { title: 'Occurrences', share: 14 };

const note = (text: string): Block => ({ type: 'note', text });
const caption = (text: string): Block => ({ type: 'caption', text });
const facts = (...all: Fact[]): Block => ({ type: 'facts', facts: all.filter(([, value]) => value !== '') });
const statement = ({ text, occurrences }: Statement): Line => [prose(text), ...citing(occurrences)];
const steps = (all: Statement[]): Block[] => (all.length > 0 ? [{ type: 'steps', lines: all.map(statement) }] : []);
const table = (columns: Column[], rows: Line[][]): Block[] =>
  rows.length > 0 ? [{ type: 'table', columns, rows }] : [];
const titled = (title: string, blocks: Block[]) => (blocks.length > 0 ? [caption(title), ...blocks] : []);

function source(cited: CitedSource): Line {
  const about = [
    cited.publisher,
    formatDate(cited.published_at),
    `reliability ${cited.reliability}`,
    cited.stance.toLowerCase(),
  ];
  const line: Line = [
    `Source ${cited.number}: ${name(cited.title)} `,
    { quiet: `(${about.map(name).filter(Boolean).join('; ')})` },
  ];
  return cited.url ? [...line, ' ', citedAddress(cited.url)] : line;
}

function occurrence(one: BriefOccurrence): Block[] {
  const blocks: Block[] = [
    { type: 'section', text: `${one.number}. ${name(one.title)}` },
    facts(
      ['Kind', name(one.kind)],
      ['Criticality', capitalised(one.criticality) + (one.touches ? '; touches the organization' : '')],
      ['Credibility', name(one.credibility) + (one.verification === 'auto' ? '' : `; ${name(one.verification)}`)],
      ['Reported', `${dates(one.first_reported_at, one.last_reported_at)}, ${one.tlp}`],
      ['Victims', names(one.victims, 10)],
    ),
  ];
  if (one.summary) blocks.push({ type: 'paragraph', line: [prose(one.summary)] });
  if (one.sources.length > 0) blocks.push({ type: 'sources', lines: one.sources.map(source) });
  return blocks;
}

function occurrences({ occurrences }: Brief): Block[] {
  if (occurrences.length === 0) return [];
  const periods = occurrences
    .toSorted((a, b) => a.first_reported_at - b.first_reported_at)
    .map(({ number, title, first_reported_at: from, last_reported_at: to, criticality }) => ({
      label: `${number}. ${inert(title, 42)}`,
      from,
      to,
      criticality,
    }));
  return [
    caption('Timeline, from first report to last'),
    { type: 'timeline', periods },
    ...occurrences.flatMap(occurrence),
  ];
}

const threats = (title: string, all: BriefThreat[]) =>
  table(
    [{ title, share: 28 }, { title: 'About', share: 58 }, SEEN_IN],
    all.map((one) => [
      [{ strong: name(one.name) }],
      [...(one.aliases.length > 0 ? [{ quiet: `Also ${names(one.aliases, 3)}. ` }] : []), remark(one.description)],
      [ranges(one.occurrences)],
    ]),
  );

function techniques({ techniques }: Brief): Block[] {
  const bars = countTactics(techniques);
  return [
    ...titled(
      'Techniques by tactic, in the order of an attack',
      bars.length > 0 ? [{ type: 'bars', of: 'Tactic', unit: 'Techniques', bars }] : [],
    ),
    ...table(
      [{ title: 'ATT&CK', share: 12 }, { title: 'Technique', share: 40 }, { title: 'Tactics', share: 34 }, SEEN_IN],
      techniques.map((one) => [
        [name(one.id)],
        [name(one.name)],
        [names(one.tactics.map(tacticName), 6)],
        [ranges(one.occurrences)],
      ]),
    ),
  ];
}

const vulnerabilities = ({ vulnerabilities }: Brief) =>
  table(
    [
      { title: 'Vulnerability', share: 17 },
      { title: 'Exploited', share: 11 },
      { title: 'CVSS', share: 7, numeric: true },
      { title: 'EPSS', share: 8, numeric: true },
      { title: 'About', share: 43 },
      SEEN_IN,
    ],
    vulnerabilities.map((one) => [
      [{ strong: name(one.name) }],
      [one.known_exploited ? { strong: 'Yes' } : 'Not known'],
      [one.cvss?.toFixed(1) ?? ''],
      [one.epss === null ? '' : `${(one.epss * 100).toFixed(1)}%`],
      [[names(one.products, 3), remark(one.description)].filter(Boolean).join(': ')],
      [ranges(one.occurrences)],
    ]),
  );

function indicators({ indicators, indicator_count: count }: Brief): Block[] {
  if (count === 0) return [];
  if (!indicators)
    return [
      note(`This package has ${counted(count, 'indicator')}. Showing their values takes the scope to read IOCs.`),
    ];
  const shown = indicators.slice(0, MOST_INDICATORS);
  const extent = shown.length < count ? `These are the first ${shown.length} of ${counted(count, 'indicator')}. ` : '';
  return [
    caption(`${extent}Values are defanged. For tools, download the package as CSV or STIX.`),
    ...table(
      [
        { title: 'Kind', share: 9 },
        { title: 'Value', share: 41 },
        { title: 'Verdict', share: 12 },
        { title: 'Confidence', share: 12, numeric: true },
        { title: 'Valid until', share: 12 },
        SEEN_IN,
      ],
      shown.map((one) => [
        [name(one.kind)],
        [indicatorValue(one.kind, one.value)],
        [name(capitalised(one.verdict))],
        [`${one.confidence ?? ''}`],
        [one.valid_until === null ? '' : formatDate(one.valid_until)],
        [ranges(one.occurrences)],
      ]),
    ),
  ];
}

const CHAPTERS: Record<Chapter, { title: string; blocks(brief: Brief): Block[]; ifEmpty: string }> = {
  key_judgements: {
    title: 'Key judgements',
    blocks: ({ judgements }) => steps(judgements),
    ifEmpty: 'The evidence supports no judgement.',
  },
  relevance: {
    title: 'What touches the organization',
    blocks: ({ relevance }) =>
      table(
        [{ title: 'Relevance', share: 12 }, { title: 'Why', share: 74 }, SEEN_IN],
        relevance.map((one) => [[{ strong: capitalised(one.level) }], [prose(one.text)], [ranges(one.occurrences)]]),
      ),
    ifEmpty: 'Nothing in this package is known to touch the organization.',
  },
  occurrences: { title: 'Occurrences', blocks: occurrences, ifEmpty: 'This package holds no occurrence.' },
  actors: {
    title: 'Actors and malware',
    blocks: ({ actors, malware }) => [...threats('Actor', actors), ...threats('Malware', malware)],
    ifEmpty: 'The sources name no actor or malware.',
  },
  techniques: { title: 'Techniques', blocks: techniques, ifEmpty: 'The sources describe no ATT&CK technique.' },
  vulnerabilities: { title: 'Vulnerabilities', blocks: vulnerabilities, ifEmpty: 'The sources name no vulnerability.' },
  actions: { title: 'Actions', blocks: ({ actions }) => steps(actions), ifEmpty: 'The evidence calls for no action.' },
  indicators: { title: 'Indicators', blocks: indicators, ifEmpty: 'This package holds no indicator.' },
};

/** What a brief says, in order, for every written form of it. */
export function outlineOf(brief: Brief): Outline {
  const front = facts(
    ['Prepared for', name(brief.organization ?? '')],
    ['Requirement', prose(brief.requirement ?? '')],
    ['Period', brief.period ? dates(brief.period.from, brief.period.to) : ''],
    ['Issued', formatDate(brief.created_at)],
    ['Sharing', `${brief.tlp}. ${SHARING[brief.tlp]}.`],
  );
  const chapters = brief.chapters.flatMap((chapter): Block[] => {
    const { title, blocks, ifEmpty } = CHAPTERS[chapter];
    const body = blocks(brief);
    return [{ type: 'chapter', text: title }, ...(body.length > 0 ? body : [note(ifEmpty)])];
  });
  return {
    title: name(brief.title),
    tlp: brief.tlp,
    blocks: [front, ...brief.omissions.map((text) => note(prose(text))), ...chapters],
  };
}
