import { isHost, type Settings } from '../settings.ts';

export const listeningOrigin = (host: string, port: number) =>
  `http://${host.includes(':') ? `[${host}]` : host}:${port}`;

/** Links use the host that was called. Once a base URL is set, only the hosts named in the settings are believed. */
export function originOf(settings: Settings, host: string | undefined, port: number | undefined): string {
  const called = host && isHost(host) ? host.toLowerCase() : undefined;
  const { baseUrl, allowedHosts } = settings;
  if (!baseUrl) return called ? `http://${called}` : listeningOrigin(settings.host, port ?? settings.port);
  const allowed = called && (allowedHosts.includes(called) || allowedHosts.includes(called.replace(/:\d+$/, '')));
  return `${baseUrl.protocol}//${allowed ? called : baseUrl.host}${baseUrl.pathname.replace(/\/$/, '')}`;
}
