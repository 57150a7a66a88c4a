import { fileURLToPath } from 'node:url';
import { addDays, today } from '../../src/bot/organisation/days.js';
import type { LocalRepository } from '../../test/github/index.js';
import type { Webhook } from '../../test/github/webhooks.js';
import { startRegistry } from '../../test/packages/registry.js';
import { filesOf, OWNER, type Stage, withStage } from './stage.js';

const SAMPLES = ['mcp-kit', 'unit-converter', 'heartbeat', 'log-tail', 'dice', 'status-page'];
const CONFIG = '.github/sdkshift.yml';
const DAYS_PASSED = 10;

/** An organisation with a library, two users of it, one that needs a person, one that refuses and one with no SDK. */
export async function showRollout(): Promise<void> {
  const registry = await startRegistry();
  const settings = {
    [`npm_config_@${OWNER}:registry`]: registry.url,
    npm_config_noproxy: ['127.0.0.1', process.env.npm_config_noproxy || process.env.NO_PROXY || ''].join(),
  };
  const publish = (library: LocalRepository): void => {
    const files = library.files();
    registry.publish(JSON.parse(files['package.json'] ?? ''), files);
  };
  await withStage(settings, (stage) => play(stage, publish)).finally(registry.stop);
}

async function play({ github, happen, show }: Stage, publish: (library: LocalRepository) => void): Promise<void> {
  const { webhooks } = github;
  const repo = (name: string): LocalRepository => github.repo(`${OWNER}/${name}`);
  const merge = (name: string): Webhook[] => {
    if (repo(name).pulls()[0]?.pull.draft !== false) return [];
    repo(name).merge(1);
    return [webhooks.push(`${OWNER}/${name}`)];
  };

  const config = `dashboard: .github\ndeadline: ${addDays(today(), 21)}\n`;
  github.addRepo(`${OWNER}/.github`, { files: { [CONFIG]: config } });
  for (const name of SAMPLES) {
    github.addRepo(`${OWNER}/${name}`, { files: filesOf(fileURLToPath(new URL(`fixtures/${name}`, import.meta.url))) });
  }
  repo('log-tail').push({ files: { [CONFIG]: `deadline: ${addDays(today(), -3)}\n` } });
  const kit = repo('mcp-kit');
  publish(kit);

  await happen(`The app is installed on ${SAMPLES.join(', ')}.`, webhooks.installation(OWNER));
  for (const name of ['mcp-kit', 'dice', 'status-page']) show(name, true);
  show('log-tail');

  for (const issue of github.state.repos.flatMap(({ issues }) => issues)) {
    issue.created_at = `${addDays(today(), -DAYS_PASSED)}T09:00:00Z`;
  }
  const refusal = repo('dice')
    .pulls()
    .map(({ number }) => {
      repo('dice').close(number);
      return webhooks.pullRequest(`${OWNER}/dice`, number, 'closed');
    });
  await happen(`${DAYS_PASSED} days pass. The owners of dice close their pull request.`, ...refusal);
  show('.github');

  if (merge('mcp-kit').length === 0) return;
  const manifest = kit.files()['package.json'] ?? '';
  kit.push({ files: { 'package.json': manifest.replace('"1.0.0"', '"2.0.0"') }, message: 'Release 2.0.0' });
  publish(kit);
  await happen('The library is merged, and published as 2.0.0.', webhooks.push(`${OWNER}/mcp-kit`));
  show('unit-converter');
  show('heartbeat', true);

  await happen('Its users merge.', ...merge('unit-converter'), ...merge('heartbeat'));
  show('.github');
}
