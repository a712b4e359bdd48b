import {
  cveOf,
  descriptionOf,
  type Fields,
  fieldsOf,
  lineOf,
  objectsOf,
  productsOf,
  vulnerabilityRecord,
} from './fields.ts';
import type { CatalogueRecord, Facts, Product } from './types.ts';

// Version 3 comes before 4 because most records have it, which keeps scores comparable.
const CVE_METRICS = ['cvssV3_1', 'cvssV3_0', 'cvssV4_0', 'cvssV2_0'];
const NVD_METRICS = ['cvssMetricV31', 'cvssMetricV30', 'cvssMetricV40', 'cvssMetricV2'];

const english = (descriptions: unknown) =>
  descriptionOf(objectsOf(descriptions).find(({ lang }) => /^en/i.test(lineOf(lang)))?.value);

function factsOf(metrics: unknown[], products: Product[]): Facts {
  const cvss = metrics
    .map((metric) => fieldsOf(metric).baseScore)
    .find((score): score is number => typeof score === 'number' && score >= 0 && score <= 10);
  return { ...(cvss !== undefined && { cvss }), ...(products.length > 0 && { products }) };
}

/** An entry of CISA's Known Exploited Vulnerabilities, whose JSON and CSV have the same fields. */
export const readKevEntry = (entry: Fields, place: string): CatalogueRecord =>
  vulnerabilityRecord('cisa-kev', cveOf(entry.cveID, place), {
    description: lineOf(descriptionOf(entry.shortDescription)),
    facts: {
      known_exploited: true,
      known_ransomware_use: /^known$/i.test(lineOf(entry.knownRansomwareCampaignUse)),
      products: productsOf([[entry.vendorProject, entry.product]]),
    },
  });

/** A record in CVE JSON 5. What the assigning authority says comes before what others have added. */
export function readCveRecord(file: Fields): CatalogueRecord {
  const { cveId, state } = fieldsOf(file.cveMetadata);
  const { cna, adp } = fieldsOf(file.containers);
  const containers = [fieldsOf(cna), ...objectsOf(adp)];
  const metrics = containers.flatMap((container) => objectsOf(container.metrics));
  const products = containers
    .map(({ affected }) => productsOf(objectsOf(affected).map((one) => [one.vendor, one.product ?? one.packageName])))
    .find((named) => named.length > 0);
  return vulnerabilityRecord('cve', cveOf(cveId, 'the record'), {
    description: english(fieldsOf(cna).descriptions),
    facts: factsOf(
      CVE_METRICS.flatMap((version) => metrics.map((metric) => metric[version])),
      products ?? [],
    ),
    ...(state === 'REJECTED' && { withdrawn: true }),
  });
}

function vendorAndProduct({ criteria }: Fields): [string | undefined, string | undefined] {
  const parts = lineOf(criteria).split(/(?<!\\):/);
  const [vendor, product] = parts.slice(3, 5).map((part) => part.replaceAll('_', ' ').replaceAll('\\', ''));
  return [vendor, product];
}

/** An item of a page of NVD's API 2.0. */
export function readNvdItem(item: Fields, place: string): CatalogueRecord {
  const cve = fieldsOf(item.cve);
  const affected = objectsOf(cve.configurations)
    .flatMap(({ nodes }) => objectsOf(nodes))
    .flatMap(({ cpeMatch }) => objectsOf(cpeMatch))
    .filter(({ vulnerable }) => vulnerable === true);
  const metrics = NVD_METRICS.flatMap((version) => objectsOf(fieldsOf(cve.metrics)[version]));
  return vulnerabilityRecord('nvd', cveOf(cve.id, place), {
    description: english(cve.descriptions),
    facts: factsOf(
      metrics.map(({ cvssData }) => cvssData),
      productsOf(affected.map(vendorAndProduct)),
    ),
    ...(cve.vulnStatus === 'Rejected' && { withdrawn: true }),
  });
}
