import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { isAbsolute, join } from 'node:path';
import { isObject, type JsonObject, objectAt, parseLeniently, stringsAt } from '../json.js';
import type { Private } from '../mask.js';

/** The operator's own Composer settings, which decide what may be contacted. */
export interface ComposerSettings {
  /** The contents of a Composer home folder, by file name. */
  readonly home: Readonly<Record<string, JsonObject>>;
  readonly env: Readonly<Record<string, string>>;
  readonly registries: readonly string[];
  /** The certificates and local repositories that they name. */
  readonly paths: readonly string[];
}

const CERTIFICATES = ['COMPOSER_CAFILE', 'SSL_CERT_FILE', 'SSL_CERT_DIR'];
const INHERITED = ['COMPOSER_DISABLE_NETWORK', ...CERTIFICATES];
const PACKAGIST = ['https://repo.packagist.org', 'https://packagist.org'];
const PLAIN_REGISTRY_KEYS = ['name', 'type', 'url', 'only', 'exclude', 'canonical'];

export function operatorSettings(): ComposerSettings {
  const { COMPOSER_HOME, COMPOSER_AUTH, XDG_CONFIG_HOME = join(homedir(), '.config') } = process.env;
  const home = COMPOSER_HOME ?? [join(XDG_CONFIG_HOME, 'composer'), join(homedir(), '.composer')].find(existsSync);
  const read = (name: string): JsonObject =>
    home && existsSync(join(home, name)) ? parseLeniently(readFileSync(join(home, name), 'utf8')) : {};
  const { repositories = {} } = read('config.json');
  const { 'http-basic': basic, bearer } = { ...read('auth.json'), ...parseLeniently(COMPOSER_AUTH) };
  const own = repositoriesIn({ repositories });
  const replacesPackagist = /"packagist(?:\.org)?"\s*:/.test(JSON.stringify(repositories));
  return {
    // Credentials for registries only: a token for GitHub is of no use without downloads.
    home: { 'config.json': { repositories }, 'auth.json': { 'http-basic': basic, bearer } },
    env: Object.fromEntries(INHERITED.flatMap((name) => (process.env[name] ? [[name, process.env[name]]] : []))),
    registries: [...(replacesPackagist ? [] : PACKAGIST), ...own.map(urlOf)],
    paths: [
      ...CERTIFICATES.map((name) => process.env[name] ?? ''),
      ...own.map((repository) => urlOf(repository).replace(/^file:\/\//, '')),
    ].filter(isAbsolute),
  };
}

export function privateOf({ home, registries }: ComposerSettings): Private {
  const own = registries.filter((url) => !PACKAGIST.includes(url));
  const urls = own.filter((url) => /^https?:/.test(url) && URL.canParse(url)).map((url) => new URL(url));
  const logins = Object.values(objectAt(home['auth.json'], 'http-basic')).flatMap((login) =>
    Object.values(stringsAt(login)),
  );
  return {
    secrets: [
      ...logins,
      ...Object.values(stringsAt(home['auth.json'], 'bearer')),
      ...urls.map(({ password }) => password),
    ],
    registries: urls,
    packagesIn: (text) => (own.length > 0 && text.match(/(?<![\w./:-])[a-z][\w.-]*\/[\w.-]*\w/g)) || [],
  };
}

/** The first repository of a manifest that would make Composer run a program, read a path or contact a stranger. */
export function foreignRepository(manifest: JsonObject, { registries }: ComposerSettings): JsonObject | undefined {
  return repositoriesIn(manifest).find((repository) => {
    const switchesOff = Object.values(repository).every((value) => value === false);
    const plain = Object.keys(repository).every((key) => PLAIN_REGISTRY_KEYS.includes(key));
    const trusted = repository.type === 'composer' && plain && registries.includes(urlOf(repository));
    return !(switchesOff || trusted || repository.type === 'package');
  });
}

function repositoriesIn({ repositories }: JsonObject): JsonObject[] {
  return (Array.isArray(repositories) ? repositories : Object.values(objectAt(repositories))).filter(isObject);
}

function urlOf(repository: JsonObject): string {
  return String(repository.url).replace(/\/+$/, '');
}
