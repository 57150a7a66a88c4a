import { expect, it, onTestFinished, vi } from 'vitest';
import { sdkshift } from '../support/binary.js';
import { single } from '../support/world.js';
import { oldFile, onV2 } from './projects.js';

it('`serve` reviews a head that it missed in its first sweep, and a later push by its webhook', async () => {
  const { github, repo } = await single(onV2);
  repo.push({ branch: 'topic', files: { 'a.ts': oldFile } });
  const { comments, reviews } = repo.openPull({ head: 'topic' }).pull;
  const reviewed = (...paths) => vi.waitFor(() => expect(comments.map(({ path }) => path)).toEqual(paths), 200_000);
  const { child, port } = sdkshift(['serve'], { ...github.env, PORT: '0' });
  onTestFinished(() => void child.kill());
  await reviewed('a.ts');

  repo.push({ branch: 'topic', files: { 'b.ts': oldFile } });
  await github.deliver(`http://127.0.0.1:${port()}`, github.webhooks.pullRequest('acme/app', 1, 'synchronize'));
  await reviewed('a.ts', 'b.ts');
  expect(reviews).toHaveLength(2);
});
