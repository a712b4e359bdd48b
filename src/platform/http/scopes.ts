export const SCOPES = [
  'threat-events.read',
  'threats.read',
  'search.read',
  'events.read',
  'iocs.read',
  'reports.read',
  'alerts.read',
  'orgs.read',
  'events.write',
  'reports.generate',
  'orgs.write',
  'threat-events.write',
  'threats.write',
  'iocs.write',
  'search.write',
  'alerts.write',
] as const;
export type Scope = (typeof SCOPES)[number];

/** An empty list grants every read scope. A write scope is never implied. */
export const grantedBy = (scopes: Scope[]) =>
  new Set(scopes.length > 0 ? scopes : SCOPES.filter((scope) => scope.endsWith('.read')));
