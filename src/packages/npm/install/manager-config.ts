import { join } from 'node:path';
import { stringify } from 'yaml';
import { proxyVariables } from '../../../sandbox/gateway.js';
import type { Environment } from '../../../sandbox/run.js';
import type { JsonObject } from '../../json.js';
import type { ScratchCopy } from './scratch-copy.js';

/** Not `.yarnrc.yml`, so that Yarn reads no other settings file on the way up from the project. */
const YARN_SETTINGS = '.sdkshift-yarnrc.yml';

export interface ManagerConfig {
  /** Texts by file name, for the scratch home folder. */
  readonly files: ReadonlyMap<string, string>;
  readonly env: Environment;
  /** Caches that outlive the job. Each is addressed by checksum, so one repository cannot plant a file for another. */
  readonly sharedCaches: readonly string[];
}

/** The operator's registries and our safety settings, in the words of every manager. */
export function managerConfig({ operator, home }: ScratchCopy, proxy: string, yarnSettings: JsonObject): ManagerConfig {
  const { registry, scopes, cafile, cache } = operator;
  // Tokens stay out of files, which a `file:` dependency could copy into node_modules.
  const secrets = Object.entries(operator.credentials).map(([key, value], index) => ({
    key,
    value,
    variable: `SDKSHIFT_CREDENTIAL_${index}`,
  }));
  const pnpmCache = join(cache, '_sdkshift/pnpm');

  const npmrc = {
    registry,
    ...Object.fromEntries(Object.entries(scopes).map(([scope, url]) => [`${scope}:registry`, url])),
    ...Object.fromEntries(secrets.map(({ key, variable }) => [key, `\${${variable}}`])),
    ...(secrets.some(({ key }) => registry.includes(key.replace(/\/?:\w+$/, ''))) && { 'always-auth': true }),
    proxy,
    'https-proxy': proxy,
    'fetch-retry-mintimeout': 1000,
    'fetch-retry-maxtimeout': 5000,
    'allow-git': 'none',
    'update-notifier': false,
    'logs-max': 0,
    'store-dir': join(pnpmCache, 'store'),
    'cache-dir': join(pnpmCache, 'metadata'),
    'manage-package-manager-versions': false,
  };
  const authFields: Record<string, string> = { _authToken: 'npmAuthToken', _auth: 'npmAuthIdent' };
  const yarnrc = {
    ...yarnSettings,
    npmRegistryServer: registry,
    npmScopes: Object.fromEntries(
      Object.entries(scopes).map(([scope, url]) => [scope.slice(1), { npmRegistryServer: url }]),
    ),
    npmRegistries: Object.fromEntries(
      secrets.flatMap(({ key, variable }) => {
        const [, address, kind = ''] = /^(.*?)\/?:(\w+)$/.exec(key) ?? [];
        const field = authFields[kind];
        return field ? [[address, { [field]: `\${${variable}}`, npmAlwaysAuth: true }]] : [];
      }),
    ),
    unsafeHttpWhitelist: operator.routes.allowed.map(({ hostname }) => hostname),
    httpProxy: proxy,
    httpsProxy: proxy,
    nodeLinker: 'node-modules',
    enableGlobalCache: true,
    enableScripts: false,
    enableTelemetry: false,
    enableImmutableInstalls: false,
    globalFolder: join(home, 'berry'),
  };

  return {
    files: new Map([
      [
        '.npmrc',
        Object.entries(npmrc)
          .map(([key, value]) => `${key}=${value}\n`)
          .join(''),
      ],
      ['.yarnrc', `registry "${registry}"\ndisable-self-update-check true\n`],
      [YARN_SETTINGS, stringify(yarnrc)],
    ]),
    env: {
      ...Object.fromEntries(secrets.map(({ variable, value }) => [variable, value])),
      ...proxyVariables(proxy),
      ...(cafile && { NODE_EXTRA_CA_CERTS: cafile }),
      HOME: home,
      USERPROFILE: home,
      TMPDIR: home,
      // With no git and no shell to find, a dependency on a git repository cannot be fetched or prepared.
      PATH: join(home, 'no-programs'),
      npm_config_cache: cache,
      npm_config_globalconfig: join(home, 'no-global-settings'),
      // pnpm 11 and later read only registries and credentials from `.npmrc`.
      pnpm_config_fetch_retry_mintimeout: '1000',
      pnpm_config_fetch_retry_maxtimeout: '5000',
      pnpm_config_update_notifier: 'false',
      YARN_IGNORE_PATH: '1',
      YARN_RC_FILENAME: YARN_SETTINGS,
      YARN_CACHE_FOLDER: join(home, 'yarn'),
      BUN_INSTALL_CACHE_DIR: join(home, 'bun'),
      DO_NOT_TRACK: '1',
    },
    sharedCaches: [join(cache, '_cacache'), pnpmCache],
  };
}
