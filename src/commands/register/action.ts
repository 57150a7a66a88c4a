import { rmSync, writeFileSync } from 'node:fs';
import { onExit } from 'signal-exit';
import { webhookPath } from '../../bot/server/webhooks.js';
import { connect } from '../../github/access.js';
import { fetchNewApp, type NewApp, newAppUrl, readAppManifest } from '../../github/registration.js';
import { columns } from '../../report/plain-text.js';
import { messageOf, UserError } from '../../user-error.js';
import { registerInBrowser } from './browser.js';
import type { RegisterFlags } from './command.js';

/** GitHub's limit. */
const nameLength = 34;

export async function register({ url, org, env: file, port }: RegisterFlags): Promise<void> {
  const connection = connect(process.env);
  const base = readAppManifest();
  const manifest = {
    ...base,
    // No two apps on one GitHub share a name. The form lets the person change it.
    name: `${base.name}-${org ?? new URL(url).hostname.replaceAll('.', '-')}`.slice(0, nameLength),
    url,
    hook_attributes: { url: url.endsWith(webhookPath) ? url : url + webhookPath },
  };

  const keep = reserveFile(file);
  const installUrl = await registerInBrowser({
    port,
    manifest,
    formUrl: newAppUrl(connection.baseUrl, org),
    async onCode(code) {
      const app = await fetchNewApp(connection, code);
      writeFileSync(file, environmentOf(app, process.env.GITHUB_API_URL ? connection.baseUrl : undefined));
      keep();
      return `${app.url}/installations/new`;
    },
  });

  const steps = columns([
    ['Install it', installUrl],
    ['Check the set-up', `sdkshift doctor --env ${file}`],
    ['Start it', `sdkshift serve --env ${file}`],
  ]);
  process.stdout.write(
    `The app is registered. Its credentials are in ${file}: keep that file secret.\n\n  ${steps.join('\n  ')}\n`,
  );
}

/** GitHub shows the key once, so the file must be ours before the app exists. Unless kept, it goes when we end. */
function reserveFile(file: string): () => void {
  try {
    writeFileSync(file, '', { flag: 'wx', mode: 0o600 });
  } catch (error) {
    throw new UserError(`Cannot create ${file} (${messageOf(error)}). Give --env the name of a new file.`);
  }
  return onExit(() => rmSync(file, { force: true }));
}

/** One line a value and no quotes: Docker, systemd, Node and a shell all read that alike. */
function environmentOf({ id, privateKey, webhookSecret }: NewApp, apiUrl: string | undefined): string {
  const lines = [
    `APP_ID=${id}`,
    `PRIVATE_KEY=${Buffer.from(privateKey).toString('base64')}`,
    `WEBHOOK_SECRET=${webhookSecret}`,
    ...(apiUrl ? [`GITHUB_API_URL=${apiUrl}`] : []),
  ];
  return `${lines.join('\n')}\n`;
}
