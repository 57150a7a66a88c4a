export const SCOPE = '@modelcontextprotocol/';
export const V1 = `${SCOPE}sdk`;
export const V1_SPECIFIER = /^@modelcontextprotocol\/sdk(\/|$)/;
export const EXT_APPS = `${SCOPE}ext-apps`;
export const EXT_APPS_SPECIFIER = /^@modelcontextprotocol\/ext-apps(\/|$)/;

/** The range that a migration declares for each v2 package. They do not share one version. */
export const TARGETS: Readonly<Record<string, string>> = {
  [`${SCOPE}client`]: '^2.6.0',
  [`${SCOPE}core`]: '^2.6.0',
  [`${SCOPE}express`]: '^2.0.2',
  [`${SCOPE}node`]: '^2.1.2',
  [`${SCOPE}server`]: '^2.6.0',
  [`${SCOPE}server-legacy`]: '^2.5.0',
};

/** What a pin gets where a range starts far behind: the versions that the migration is tested with. */
export const RELEASES: Readonly<Record<string, string>> = {
  ajv: '8.21.0',
  cors: '2.8.6',
  'cross-spawn': '7.1.2',
  eventsource: '3.0.7',
  'eventsource-parser': '3.1.2',
  express: '5.3.0',
  'express-rate-limit': '8.7.6',
  hono: '4.13.28',
  jose: '6.3.1',
  'pkce-challenge': '5.0.2',
  'raw-body': '3.0.2',
  zod: '4.6.7',
  'zod-to-json-schema': '3.25.2',
};

/** What v2 packages expect the project to install. */
export const PEERS: Readonly<Record<string, readonly string[]>> = {
  [`${SCOPE}express`]: [`${SCOPE}server`, 'express'],
  [`${SCOPE}node`]: [`${SCOPE}server`],
};

/** Packages that v1 installed, which code may import without declaring them. */
export const CAME_WITH_V1: Readonly<Record<string, string>> = {
  ajv: '^8.17.1',
  'ajv-formats': '^3.0.1',
  'content-type': '^1.0.5',
  cors: '^2.8.5',
  'cross-spawn': '^7.0.5',
  eventsource: '^3.0.2',
  'eventsource-parser': '^3.0.0',
  express: '^5.1.0',
  'express-rate-limit': '^8.2.1',
  hono: '^4.11.4',
  jose: '^6.1.3',
  'pkce-challenge': '^5.0.0',
  'raw-body': '^3.0.0',
  zod: '^4.2.0',
  'zod-to-json-schema': '^3.25.1',
};
