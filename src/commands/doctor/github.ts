import { connect, tokenAccess } from '../../github/access.js';
import { createApp } from '../../github/app.js';
import { readAppCredentials, readToken } from '../../github/credentials.js';
import {
  type AppManifest,
  type Permissions,
  type Registration,
  readAppManifest,
  readRegistration,
} from '../../github/registration.js';
import { counted } from '../../report/plain-text.js';
import { readSettings } from '../serve/settings.js';
import { attempt, type Check, failed, ok, warning } from './check.js';

const settingsPage = 'under "Permissions & events" in the app\'s settings';

export async function checkGitHub(env: NodeJS.ProcessEnv): Promise<Check[]> {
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
      ...(await attempt('server', async () => {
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
    warning('permissions', 'Not checked for a token. It needs to write contents, pull requests and issues.'),
  ];
}

function lacking(held: Permissions, { default_permissions: needed }: AppManifest): string[] {
  return Object.entries(needed)
    .filter(([name, level]) => held[name] !== level && held[name] !== 'write')
    .map(([name, level]) => `${name} (${level})`);
}

function checkPermissions({ permissions }: Registration, manifest: AppManifest): Check {
  const missing = lacking(permissions, manifest);
  if (missing.length === 0) return ok('permissions', Object.keys(manifest.default_permissions).join(', '));
  return failed('permissions', `The app lacks ${missing.join(', ')}. Grant that ${settingsPage}.`);
}

function checkEvents({ events }: Registration, { default_events: needed }: AppManifest): Check {
  const missing = needed.filter((event) => !events.includes(event));
  if (missing.length === 0) return ok('events', needed.join(', '));
  return warning(
    'events',
    `Without ${missing.join(', ')}, some changes wait for the next sweep. Subscribe ${settingsPage}.`,
  );
}

function checkInstallations({ installations, permissions, url }: Registration, manifest: AppManifest): Check[] {
  const name = 'installations';
  if (installations.length === 0) return [warning(name, `There is none. Install the app at ${url}/installations/new`)];
  const notAsked = lacking(permissions, manifest);
  const faults = installations.flatMap(({ owner, suspended, permissions: granted }) => {
    const where = `under "GitHub Apps" in the settings of ${owner}`;
    if (suspended) return [warning(name, `${owner} has suspended the app. An owner can lift that ${where}.`)];
    const missing = lacking(granted, manifest).filter((each) => !notAsked.includes(each));
    return missing.length > 0
      ? [failed(name, `${owner} has not accepted ${missing.join(', ')}. An owner can do so ${where}.`)]
      : [];
  });
  return faults.length > 0 ? faults : [ok(name, counted(installations.length, 'account'))];
}
