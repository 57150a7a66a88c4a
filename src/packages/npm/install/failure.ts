import type { Gateway } from '../../../sandbox/gateway.js';
import type { RunResult } from '../../../sandbox/run.js';
import { mask } from '../../mask.js';
import { registryFault } from '../../registry-fault.js';
import { CannotInstall } from './cannot-install.js';
import { privateOf } from './private-settings.js';
import type { ScratchCopy } from './scratch-copy.js';

const NOT_LET_IN =
  /\b(?:E40[13]|FETCH_40[13]|YN0041|Unauthorized|40[13] \(?Forbidden)\b|\bcertificate (?:has|in|chain)|(?:issuer|first|signed) certificate|(?<= - )40[13]$/m;
const BUSY = String.raw`(?:408|429|5\d\d)`;
const PASSING = new RegExp(
  [
    String.raw`\b(?:ECONN\w+|ENOTFOUND|EAI_AGAIN|E\w*TIMEDOUT|E\w*TIMEOUT|E(?:NET|HOST)UNREACH|EPIPE|ENOSPC)\b`,
    String.raw`(?:\bE|FETCH_|Response Code: |Request failed \\?"|Request failed with status code )${BUSY}\b|(?<= - )${BUSY}$`,
    'META_FETCH_FAIL|Connection(?:Refused|Closed)|socket hang up|Bad Gateway|Service Unavailable|Too Many Requests',
  ].join('|'),
  'm',
);
/** How npm, Bun and pnpm log a request that keeps failing. They carry on if the package is optional, or cached. */
const GIVEN_UP = new RegExp(
  [
    String.raw`^npm http fetch GET (?:(${BUSY}) |\S+ attempt 3 failed with (?!\w*CERT|UNABLE)(\w+))`,
    String.raw`^warn: GET \S+ - (${BUSY})$`,
    String.raw`WARN.* GET \S+ error \((?!\w*CERT|UNABLE)(\w+)\).* 1 retries left`,
  ].join('|'),
  'm',
);
const ERROR_LINE =
  /^(?:npm (?:error|ERR!)|error|Error:|×|╰─▶|│|.*ERR_PNPM_|\s*ERROR|.*YN00(?!00|02|07|13|60|85|86)\d\d:)/;
const NOISE =
  /complete log|Log files|logs-max|^node_modules\/|^$|^code |^Fix the upstream|^this command with|^to accept an|full report|\.txt$|^404(?:$| +(?:Note that|tarball,))/;

/**
 * Undefined after a success, or else the manager's own reason for rejecting the dependencies, without what is the
 * operator's and is not in `named`. Throws `PassingFault` or `CannotInstall` when the cause lies elsewhere.
 */
export function rejectionIn(copy: ScratchCopy, result: RunResult, gateway: Gateway, named: string): string | undefined {
  const { operator, home } = copy;
  const { ok, output, stopped, timedOut } = result;
  const [host] = gateway.refused;
  if (!ok && host) throw new CannotInstall(`a dependency comes from \`${host}\`, which is not a configured registry`);
  // A manager that succeeds has left out the optional packages that it could not get.
  const [unanswered] = gateway.unanswered.values();
  const fault = unanswered ?? (host ? undefined : GIVEN_UP.exec(output)?.slice(1).find(Boolean));
  if (fault || timedOut) throw registryFault(fault ?? `the package manager ${stopped}`);
  if (ok) return undefined;
  if (stopped) throw new CannotInstall(`the package manager ${stopped}`);
  if (/EALLOWGIT|spawn git|find the binary git|git.*ENOENT|"git"|approvedGitRepositories/i.test(output)) {
    throw new CannotInstall('a dependency comes from git, which is never contacted');
  }

  const lines = output.split('\n').map((line) => line.trim());
  const errors = lines.filter((line) => ERROR_LINE.test(line));
  const telling = (errors.length > 0 ? errors : lines.slice(-5)).join('\n');
  const [refusal, passing] = [NOT_LET_IN, PASSING].map((sign) => sign.exec(telling)?.[0]);
  if (refusal) throw new CannotInstall(`the registry could not be used: \`${refusal}\``);
  if (passing) throw registryFault(passing);

  const local = telling
    .replaceAll(`${home}/repository/`, '')
    .replaceAll(home, '')
    .replaceAll(operator.cache, 'the cache');
  const reason = mask(local, privateOf(operator), () => named)
    // What follows a request is the registry's own words.
    .replace(/(GET <registry>\S*) - (?!\d+$).*/gm, '$1')
    .split('\n')
    .map((line) => line.replace(/^(?:npm (?:error|ERR!)|error:?|[➤×│]|╰─▶)\s*/, ''))
    .filter((line) => !NOISE.test(line))
    .join(' ');
  return `\`${reason.replaceAll('`', "'").slice(0, 500) || 'no reason given'}\``;
}
