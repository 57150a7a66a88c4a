import type { Gateway } from '../../../sandbox/gateway.js';
import type { RunResult } from '../../../sandbox/run.js';
import { CannotInstall } from './cannot-install.js';
import { PUBLIC_REGISTRY } from './operator-settings.js';
import type { ScratchCopy } from './scratch-copy.js';

const UNREACHABLE =
  /\b(?:ECONN\w+|ENOTFOUND|EAI_AGAIN|ETIMEDOUT|E40[13]|E5\d\d|FETCH_(?:40[13]|5\d\d)|ENOSPC|YN0041|Unauthorized|Bad Gateway|ConnectionRefused|socket hang up|trouble with your network)\b|certificate| - 40[13]$/m;
const ERROR_LINE = /^(?:npm (?:error|ERR!)|error|.*ERR_PNPM_|\s*ERROR|.*YN00(?!00|02|07|13|60|85|86)\d\d:)/;
const NOISE =
  /complete log|Log files|logs-max|^node_modules\/|^$|^code |^Fix the upstream|^this command with|^to accept an|full report|\.txt$/;

/** The manager's own reason for rejecting the dependencies. Throws `CannotInstall` when the cause lies elsewhere. */
export function explainFailure(copy: ScratchCopy, { output, stopped }: RunResult, { refused }: Gateway): string {
  const { operator, home } = copy;
  const [host] = refused;
  if (host) throw new CannotInstall(`a dependency comes from \`${host}\`, which is not a configured registry`);
  if (stopped) throw new CannotInstall(`the package manager ${stopped}`);
  if (/EALLOWGIT|spawn git|find the binary git|git.*ENOENT|"git"|approvedGitRepositories/i.test(output)) {
    throw new CannotInstall('a dependency comes from git, which is never contacted');
  }

  const lines = output.split('\n').map((line) => line.trim());
  const errors = lines.filter((line) => ERROR_LINE.test(line));
  const summary = (errors.length > 0 ? errors : lines.slice(-5))
    .map((line) => line.replace(/^(?:npm (?:error|ERR!)|error:?|➤)\s*/, ''))
    .filter((line) => !NOISE.test(line))
    .join(' ');
  // This text ends up in a pull request.
  const hidden: [string, string][] = [
    [`${home}/repository/`, ''],
    [home, ''],
    [operator.cache, 'the cache'],
    ...Object.values(operator.credentials)
      .filter(Boolean)
      .map((secret): [string, string] => [secret, '***']),
    ...operator.routes.allowed
      .filter(({ href }) => href !== PUBLIC_REGISTRY)
      .flatMap(({ href, host, hostname }) =>
        [href, host, hostname].map((text): [string, string] => [text, '<registry>/']),
      ),
  ];
  const reason = hidden
    .reduce((text, [secret, mask]) => text.replaceAll(secret, mask), summary)
    .replaceAll('`', "'")
    .slice(0, 500);
  if (UNREACHABLE.test(errors.join('\n') || output))
    throw new CannotInstall(`the registry could not be used: \`${reason}\``);
  return `\`${reason || 'no reason given'}\``;
}
