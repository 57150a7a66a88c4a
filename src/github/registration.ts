import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { parse } from 'yaml';
import { UserError } from '../user-error.js';
import type { App, Installation, Permissions } from './app.js';
import { type Connection, createOctokit } from './client.js';
import { ignoreStatus } from './errors.js';

export interface AppManifest {
  readonly name: string;
  readonly default_permissions: Permissions;
  readonly default_events: readonly string[];
}

export interface NewApp {
  readonly id: number;
  readonly url: string;
  readonly privateKey: string;
  readonly webhookSecret: string;
}

/** The app as GitHub has it. */
export interface Registration {
  readonly slug: string;
  readonly url: string;
  readonly permissions: Permissions;
  readonly events: readonly string[];
  readonly installations: readonly Installation[];
}

export function readAppManifest(): AppManifest {
  return parse(readFileSync(createRequire(import.meta.url).resolve('#app.yml'), 'utf8'));
}

/** The page that takes a manifest. The web site of an API is its host without `api.`, or its URL without `/api/v3`. */
export function newAppUrl(apiUrl: string, org: string | undefined): string {
  const site = apiUrl.endsWith('/api/v3') ? apiUrl.slice(0, -'/api/v3'.length) : apiUrl.replace('://api.', '://');
  return `${site}${org ? `/organizations/${org}` : ''}/settings/apps/new`;
}

/** Trades the code that GitHub's form sent back for the app's credentials. That works once, within an hour. */
export async function fetchNewApp(connection: Connection, code: string): Promise<NewApp> {
  const { apps } = createOctokit(connection, { account: 'anonymous', source: 'GITHUB_API_URL' }).rest;
  const response = await ignoreStatus([404], apps.createFromManifest({ code }));
  if (!response)
    throw new UserError('GitHub no longer knows this registration. Delete the app there, and run this again.');
  const { id, html_url: url, pem: privateKey, webhook_secret } = response.data;
  return { id, url, privateKey, webhookSecret: webhook_secret ?? '' };
}

export const unknownAppMessage = 'GitHub knows no such app. Check APP_ID and GITHUB_API_URL.';

export async function readRegistration({ octokit, installations }: App): Promise<Registration> {
  const app = (await ignoreStatus([404], octokit.rest.apps.getAuthenticated()))?.data;
  if (!app) throw new UserError(unknownAppMessage);
  const { html_url: url, permissions, events } = app;
  return { slug: app.slug ?? app.name, url, permissions, events, installations: await installations() };
}
