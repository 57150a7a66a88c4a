import { connect, tokenAccess } from '../../github/access.js';
import { createApp, type Permissions } from '../../github/app.js';
import { readAppCredentials, readToken } from '../../github/credentials.js';
import { type AppManifest, type Registration, readAppManifest, readRegistration } from '../../github/registration.js';
import { counted } from '../../report/plain-text.js';
import { readSettings } from '../serve/settings.js';
import { type Diagnosis, diagnose, failed, ok, warning } from './diagnosis.js';

const settingsPage = 'under "Permissions & events" in the app\'s settings';
const missesCi = "verdicts miss part of what a private repository's CI says";
/** Without these sdkshift works, at this cost. */
const optional: Readonly<Record<string, string>> = {
  'actions (read)': missesCi,
  'members (read)': 'no team can be asked for review',
  'statuses (read)': missesCi,
};

export async function checkGitHub(env: NodeJS.ProcessEnv): Promise<Diagnosis[]> {
  const connection = connect(env);
  const { host } = new URL(connection.baseUrl);
  const credentials = readAppCredentials(env);
  if (credentials) {
    const registration = await readRegistration(createApp(connection, credentials));
    const manifest = readAppManifest();
    return [
      ok('credentials', `The app ${registration.slug} on ${host}`),
      checkPermissions(registration, manifest),
      checkEvents(registration, manifest),
      ...checkInstallations(registration, manifest),
      ...(await diagnose('server', async () => {
        const { host, port, schedule } = readSettings(env);
        return ok('server', `Will listen on ${host}:${port}, and sweep at "${schedule}" UTC`);
      })),
    ];
  }

  const token = readToken(env);
  if (!token) return [failed('credentials', 'None is set. Run `sdkshift register` for an app, or set GITHUB_TOKEN.')];
  const login = await tokenAccess(connection, token).login();
  if (!login) return [warning('credentials', `${host} does not say whose GITHUB_TOKEN is. Check GITHUB_API_URL.`)];
  return [
    ok('credentials', `The token of ${login} on ${host}, for \`run\` only`),
    warning(
      'permissions',
      'Not checked for a token. It needs to write contents, pull requests and issues, and to read actions and commit statuses.',
    ),
  ];
}

function missingPermissions(held: Permissions, { default_permissions: needed }: AppManifest): string[] {
  return Object.entries(needed)
    .filter(([name, level]) => held[name] !== level && held[name] !== 'write')
    .map(([name, level]) => `${name} (${level})`);
}

function lacking(missing: readonly string[], name: string, detail: string): Diagnosis {
  if (missing.some((each) => !optional[each])) return failed(name, detail);
  const costs = new Set(missing.map((each) => optional[each]));
  return warning(name, `${detail} Until then, ${[...costs].join(', and ')}.`);
}

function checkPermissions({ permissions }: Registration, manifest: AppManifest): Diagnosis {
  const missing = missingPermissions(permissions, manifest);
  if (missing.length === 0) return ok('permissions', Object.keys(manifest.default_permissions).join(', '));
  return lacking(missing, 'permissions', `The app lacks ${missing.join(', ')}. Grant that ${settingsPage}.`);
}

function checkEvents({ events }: Registration, { default_events: needed }: AppManifest): Diagnosis {
  const missing = needed.filter((event) => !events.includes(event));
  if (missing.length === 0) return ok('events', needed.join(', '));
  return warning(
    'events',
    `Without ${missing.join(', ')}, some changes wait for the next sweep. Subscribe ${settingsPage}.`,
  );
}

function checkInstallations({ installations, permissions, url }: Registration, manifest: AppManifest): Diagnosis[] {
  const name = 'installations';
  if (installations.length === 0) return [warning(name, `There is none. Install the app at ${url}/installations/new`)];
  const notAsked = missingPermissions(permissions, manifest);
  const faults = installations.flatMap(({ id, owner = `installation ${id}`, suspended, permissions: granted }) => {
    const where = `under "GitHub Apps" in the settings of ${owner}`;
    if (suspended) return [warning(name, `${owner} has suspended the app. An owner can lift that ${where}.`)];
    const missing = missingPermissions(granted, manifest).filter((each) => !notAsked.includes(each));
    return missing.length > 0
      ? [lacking(missing, name, `${owner} has not accepted ${missing.join(', ')}. An owner can do so ${where}.`)]
      : [];
  });
  return faults.length > 0 ? faults : [ok(name, counted(installations.length, 'account'))];
}
