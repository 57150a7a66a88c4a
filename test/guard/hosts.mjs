/** 127.0.0.2 is left off on purpose: it lets the guard be tested without aiming at another machine. */
const LOOPBACK = ['localhost', '127.0.0.1', '0.0.0.0', '::1', '::'];
const PUBLIC_REGISTRIES = ['registry.npmjs.org', 'registry.yarnpkg.com'];

export function allowedHosts(registry) {
  return [...LOOPBACK, ...PUBLIC_REGISTRIES, ...(registry ? [new URL(registry).hostname] : [])];
}

export function isAllowed(host, registry) {
  return allowedHosts(registry).includes(host.toLowerCase().replace(/^\[|\]$/g, ''));
}
