// In the place of git, so that a history takes a fraction of a second.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { LocalGitHub } from '../../github/index.js';

export const host: { github?: LocalGitHub } = {};

export async function cloneAt({ fullName }, revision, dir): Promise<void> {
  const files = host.github.repo(fullName).files(revision);
  for (const path of ['app.js', 'package.json']) writeFileSync(join(dir, path), files[path]);
}
