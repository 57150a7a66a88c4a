import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { unescape as unescapeUrl } from 'node:querystring';
import { parse } from 'ini';
import type { Routes } from '../../../sandbox/gateway.js';
import { withoutBom } from '../../json.js';
import { routesTo } from '../../routes.js';

/** The npm settings of whoever runs sdkshift. A repository's own never name a host or a credential. */
export interface OperatorSettings {
  /** Each ends with a slash. */
  readonly registry: string;
  readonly scopes: Readonly<Record<string, string>>;
  /** npm's `//host/:_authToken` keys and their kin. */
  readonly credentials: Readonly<Record<string, string>>;
  readonly cafile: string | undefined;
  readonly cache: string;
  readonly routes: Routes;
}

export const PUBLIC_REGISTRY = 'https://registry.npmjs.org/';
export const PUBLIC_REGISTRIES = /https?:\/\/registry\.(?:npmjs\.(?:org|com)|yarnpkg\.com)\//g;

export function readNpmrc(text: string): Record<string, unknown> {
  return { ...parse(withoutBom(text)) };
}

export function withSlash(url: string): string {
  return url.replace(/\/*$/, '/');
}

export function readOperatorSettings(): OperatorSettings {
  const settings = withLoginsApart(readNpmSettings());
  const { env } = process;
  const matching = (key: RegExp): [string, string][] => Object.entries(settings).filter(([name]) => key.test(name));
  const registry = withSlash(settings.registry ?? PUBLIC_REGISTRY);
  const scopes = matching(/^@.+:registry$/).map(
    ([key, url]) => [key.replace(/:registry$/, ''), withSlash(url)] as const,
  );

  return {
    registry,
    scopes: Object.fromEntries(scopes),
    credentials: Object.fromEntries(matching(/^\/\/.+:(_authToken|_auth|username|_password)$/)),
    cafile: [env.NODE_EXTRA_CA_CERTS, settings.cafile].findLast((file) => file && existsSync(file)),
    cache: fromHome(settings.cache ?? '~/.npm'),
    routes: routesTo(
      [registry, ...scopes.map(([, url]) => url)],
      settings['https-proxy'] ?? settings.proxy,
      settings.noproxy,
    ),
  };
}

/** Managers write a registry's address into `node_modules`, where a repository's scripts can read it. */
function withLoginsApart(settings: Record<string, string>): Record<string, string> {
  const entries = Object.entries(settings).flatMap(([key, value]) => {
    const url = /(?:^|:)registry$/.test(key) && URL.canParse(value) ? new URL(withSlash(value)) : undefined;
    if (!url?.username && !url?.password) return [[key, value]];
    const login = Buffer.from(unescapeUrl(`${url.username}:${url.password}`)).toString('base64');
    return [
      [key, url.origin + url.pathname],
      [`//${url.host}${url.pathname}:_auth`, login],
    ];
  });
  return Object.fromEntries(entries);
}

/** The global file, then the user's, then the environment, as npm layers them. Never the current folder's. */
function readNpmSettings(): Record<string, string> {
  const fromEnvironment = Object.fromEntries(
    Object.entries(process.env).flatMap(([name, value]) => {
      const key = /^npm_config_(.+)/i.exec(name)?.[1];
      if (!key || !value) return [];
      return [[key.startsWith('//') ? key : key.toLowerCase().replaceAll('_', '-'), value]];
    }),
  );
  const files = [
    fromEnvironment.globalconfig ?? join(dirname(dirname(process.execPath)), 'etc/npmrc'),
    fromHome(fromEnvironment.userconfig ?? '~/.npmrc'),
  ];
  const fromFiles = files
    .filter((file) => existsSync(file))
    .flatMap((file) => Object.entries(readNpmrc(readFileSync(file, 'utf8'))))
    .flatMap(([key, value]) => (typeof value === 'string' ? [[key, expand(value)]] : []));
  return { ...Object.fromEntries(fromFiles), ...fromEnvironment };
}

function expand(value: string): string {
  return value.replace(/\$\{(\w+)\??\}/g, (_, name: string) => process.env[name] ?? '');
}

function fromHome(path: string): string {
  return resolve(path.replace(/^~(?=\/)/, homedir()));
}
