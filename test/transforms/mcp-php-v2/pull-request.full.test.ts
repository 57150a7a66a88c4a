import { test as anywhere, expect } from 'vitest';
import { sdkshift } from '../../bot/support/binary.js';
import { world } from '../../bot/support/world.js';
import { hasPhp } from '../../machine.js';
import { manifest, php } from './php.js';

const test = anywhere.runIf(hasPhp);

test('a PHP project gets its pull request, a draft while credentials lack an issuer', async () => {
  const source = php`
    new Mcp\Client\Auth\Registration\ClientCredentials('id');
    fn (Mcp\Server\Elicitation\ElicitationContext $user) => $user->form('Sure?', [], task: null);`;
  const { github } = await world({ 'acme/desk': { files: { 'composer.json': manifest(), 'src/app.php': source } } });
  const env = { GITHUB_API_URL: github.url, GITHUB_TOKEN: github.env.GITHUB_TOKEN };
  expect(await sdkshift(['run', '--repo', 'acme/desk'], env).ended).toMatchObject({ code: 0 });

  const repo = github.repo('acme/desk');
  expect(repo.files('sdkshift/mcp-php-v2')).toEqual({
    'composer.json': manifest('^2.0'),
    'src/app.php': source.replace(', task: null', ''),
  });
  expect(repo.pulls()).toMatchObject([
    { pull: { draft: true }, body: expect.stringMatching(/passed in part.*php -l[\s\S]*app\.php#L2.*oauth-issuer/) },
  ]);
});
