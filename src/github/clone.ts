import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { type SimpleGit, simpleGit } from 'simple-git';
import { messageOf, UserError } from '../user-error.js';
import { newTokenDelaysMs } from './client.js';
import { GitHubError } from './errors.js';
import type { Repository } from './repositories.js';

const timeLimitMinutes = 10;

/** What git needs to find itself, the operator's proxy and their certificates. */
const inherited = /^(PATH|HOME|SYSTEMROOT|(HTTPS?|ALL|NO)_PROXY|SSL_CERT_(FILE|DIR)|GIT_SSL_CA(INFO|PATH))$/i;

/** Files must arrive as the bytes that are stored, or committing them back would change every line. */
const rawBytes = '* -text -eol -ident -filter -working-tree-encoding\n';

/**
 * Checks out one commit into the empty folder `dir`, with no history, submodules, hooks or filters.
 * `revision` is a commit's SHA or a full ref, such as `refs/pull/7/head`.
 */
export async function cloneAt(
  repository: Repository,
  revision: string,
  dir: string,
  signal?: AbortSignal,
): Promise<void> {
  await fetchInto(repository, [revision], dir, signal, (git) => git.raw('checkout', '--detach', 'FETCH_HEAD'));
}

/** Makes the empty folder `dir` a repository that holds these commits and no history. `finish` counts as part of the clone. */
export async function fetchInto(
  repository: Repository,
  revisions: readonly string[],
  dir: string,
  signal?: AbortSignal,
  finish?: (git: SimpleGit) => Promise<unknown>,
): Promise<SimpleGit> {
  const token = await repository.access.gitToken(repository.id);
  const basic = Buffer.from(`x-access-token:${token}`).toString('base64');
  const settings = Object.entries({
    // In the environment, the token is in neither argv, the URL nor the clone.
    'http.extraHeader': `Authorization: Basic ${basic}`,
    'http.followRedirects': 'false',
    // Of all `insteadOf` rules the longest wins, so none of the operator's sends this clone over ssh.
    [`url.${repository.cloneUrl}.insteadOf`]: repository.cloneUrl,
    'credential.helper': '',
    'core.hooksPath': '/dev/null',
    'core.fsmonitor': 'false',
    'maintenance.auto': 'false',
    // For commits that never leave the clone.
    'user.name': 'sdkshift',
    'user.email': 'sdkshift@localhost',
  });
  const env = Object.fromEntries([
    ...Object.entries(process.env).filter(([name]) => inherited.test(name)),
    ['GIT_TERMINAL_PROMPT', '0'],
    ['GIT_CONFIG_COUNT', String(settings.length)],
    ...settings.flatMap(([key, value], index) => [
      [`GIT_CONFIG_KEY_${index}`, key],
      [`GIT_CONFIG_VALUE_${index}`, value],
    ]),
  ]);
  const timeout = AbortSignal.timeout(timeLimitMinutes * 60_000);

  try {
    const git = simpleGit({
      baseDir: dir,
      strict: true,
      abort: signal ? AbortSignal.any([signal, timeout]) : timeout,
      allowEnvironment: Object.keys(env),
      allowConfig: settings.map(([key]) => key),
    }).env(env);
    await git.init();
    await mkdir(join(dir, '.git/info'), { recursive: true });
    await writeFile(join(dir, '.git/info/attributes'), rawBytes);
    const flags = ['--depth=1', '--no-tags', '--no-recurse-submodules'];
    const delays = repository.access.installation ? newTokenDelaysMs : [];
    await untilTokenIsKnown(() => git.raw('fetch', ...flags, '--', repository.cloneUrl, ...revisions), delays);
    await finish?.(git);
    return git;
  } catch (error) {
    signal?.throwIfAborted();
    if (timeout.aborted) {
      throw new UserError(
        `The clone took over ${timeLimitMinutes} minutes. Run \`sdkshift migrate\` in your own checkout.`,
      );
    }
    const said = messageOf(error).replaceAll(token, '***').replaceAll(basic, '***').trim().replace(/\s+/g, ' ');
    if (/spawn git ENOENT/.test(said)) throw new UserError('git is not installed. Install it and put it on the PATH.');
    // Git's exit code does not tell a dropped connection from a refusal, so every failure earns another try.
    throw new GitHubError(`Cloning ${repository.fullName} failed: ${said}`, 503);
  }
}

/** The app's token was minted for this clone, so starting again with another would meet the same refusal. */
async function untilTokenIsKnown(fetch: () => Promise<unknown>, [delay, ...later]: readonly number[]): Promise<void> {
  try {
    await fetch();
  } catch (error) {
    const isRefused = /Authentication failed|could not read Username|Repository not found/i.test(messageOf(error));
    if (!isRefused || delay === undefined) throw error;
    await sleep(delay);
    await untilTokenIsKnown(fetch, later);
  }
}
