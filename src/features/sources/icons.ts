import type { ModuleName } from '../../schema/vocabulary.ts';

const svg = (colour: string, drawing: string) =>
  `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32"><rect width="32" height="32" rx="7" fill="${colour}"/>` +
  `<g fill="none" stroke="#fff" stroke-width="2" stroke-linecap="round" stroke-linejoin="round">${drawing}</g></svg>`;

/** The service's own icons, served at /icons/NAME.svg. */
export const ICONS = {
  upload: svg('#2563a8', '<path d="M16 20V8m-5 5 5-5 5 5M8 20v4h16v-4"/>'),
  darkweb: svg('#3b3355', '<circle cx="16" cy="16" r="9"/><path d="M16 7v18m0-13.5a4.5 4.5 0 0 1 0 9"/>'),
};

/** Every dark-web post shares one icon, since an onion site gives no favicon. */
const MODULE_ICONS: Partial<Record<ModuleName, keyof typeof ICONS>> = { darkweb: 'darkweb', upload: 'upload' };

/** The source's own icon, or else the dark-web icon or the module's logo, or else the favicon of the article's site. */
export function iconUrl(
  report: { icon_url: string | null; module: ModuleName; url: string | null },
  origin: string,
): string | null {
  if (report.icon_url) return report.icon_url;
  const icon = MODULE_ICONS[report.module];
  if (icon) return `${origin}/icons/${icon}.svg`;
  const site = report.url ? URL.parse(report.url) : null;
  return site && !site.hostname.endsWith('.onion') ? `${site.origin}/favicon.ico` : null;
}
