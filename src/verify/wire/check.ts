import type { Finding } from '../../../transforms/kit/migration.js';
import { counted } from '../../report/plain-text.js';
import type { Sandbox } from '../../sandbox/bubblewrap.js';
import type { VerifyInput } from '../input.js';
import { type Outcome, type Pending, skipped } from '../outcome.js';
import { ruleId } from '../rules.js';
import { crashSite, lastWords, type Place, placeOf, quoted } from './explain.js';
import { launchOf } from './launch.js';
import { lossesOf } from './losses.js';
import { observe, type Sighting } from './observe.js';
import { type Entry, isTypeScript, type Server } from './servers.js';

interface Setting {
  readonly sandbox: Sandbox;
  readonly root: string;
  readonly input: VerifyInput;
}

interface Attempt {
  readonly entry: Entry;
  readonly after: Sighting;
}

/** No server is begun after this long on one side. */
const BUDGET_MS = 3 * 60_000;

/** Questions each server on the migrated side; `conclude` asks the same of the old side and compares. */
export async function checkWire(setting: Setting, servers: readonly Server[]): Promise<Pending<Outcome[]>> {
  const deadline = performance.now() + BUDGET_MS;
  const tried = new Map<Server, Attempt[]>();
  for (const server of servers) {
    const attempts: Attempt[] = [];
    for (const entry of server.entries) {
      if (performance.now() > deadline) break;
      if (entry.fallback && attempts.some(({ after }) => 'observation' in after)) break;
      attempts.push({ entry, after: await look(setting, server, entry, 'after') });
    }
    tried.set(server, attempts);
  }
  return {
    needsBefore: [...tried.values()].some((attempts) => attempts.length > 0),
    async conclude() {
      const outcomes: Outcome[] = [];
      for (const [server, attempts] of tried) outcomes.push(...(await compare(setting, server, attempts)));
      return outcomes;
    },
  };
}

function look(
  { sandbox, root, input }: Setting,
  { probe, typed }: Server,
  entry: Entry,
  side: 'before' | 'after',
): Promise<Sighting> {
  return observe(sandbox, launchOf(root, entry, input.env ?? {}, typed || isTypeScript(entry.file)), probe, side);
}

async function compare(setting: Setting, server: Server, attempts: readonly Attempt[]): Promise<Outcome[]> {
  const outcomes: Outcome[] = [];
  let silence: string | undefined;
  for (const { entry, after } of attempts) {
    const name = `\`${[entry.file, ...entry.args].join(' ')}\``;
    const finding = (place: Place, message: string): Finding => ({
      rule: ruleId(server.migrationId, 'wire'),
      severity: 'blocker',
      ...place,
      message,
    });
    const before = await look(setting, server, entry, 'before');
    if (!('observation' in before)) {
      silence ??= `${name} ${before.ending} before the migration${lastWords(before.errors)}`;
    } else if (!('observation' in after)) {
      const detail = `${name} answered before the migration, and now it ${after.ending}${lastWords(after.errors)}`;
      const place = crashSite(setting.input.after, after.errors) ?? { file: entry.file, line: 1 };
      outcomes.push({ status: 'failed', detail, findings: [finding(place, `${detail}.`)] });
    } else {
      let losses = lossesOf(before.observation, after.observation);
      // What differs between two runs of the old code, such as a time in a description, is not our doing.
      const again = losses.length > 0 && (await look(setting, server, entry, 'before'));
      if (again && 'observation' in again) losses = lossesOf(before.observation, after.observation, again.observation);

      const { faults, errors = [], summary } = after.observation;
      const cause = errors[0] ? ` The server said: ${quoted(errors[0])}.` : '';
      const place = (subject: string): Place =>
        placeOf(setting.input, server.member, subject) ?? { file: entry.file, line: 1 };
      const findings =
        // One failed listing loses everything in it, for one reason.
        cause && losses.length > 1
          ? [
              finding(
                place(''),
                `${name} lost ${losses
                  .map(({ subject }) => quoted(subject))
                  .slice(0, 5)
                  .join(', ')}${losses.length > 5 ? ' and more' : ''}.${cause}`,
              ),
            ]
          : losses.map(({ subject, message }) => finding(place(subject), `${message}${cause}`));
      findings.push(...faults.map((fault) => finding({ file: entry.file, line: 1 }, fault)));
      const first = losses[0]?.message ?? faults[0] ?? '';
      outcomes.push(
        findings.length > 0
          ? {
              status: 'failed',
              findings,
              detail: `${name}: ${counted(losses.length + faults.length, 'difference')}. ${first.replace(/\.$/, '')}`,
            }
          : { status: 'passed', detail: `${name} answers as before (${summary})` },
      );
    }
  }
  if (outcomes.length > 0) return outcomes;
  if (server.entries.length === 0)
    return [skipped('`verify.command` names no JavaScript or TypeScript file of the repository')];
  if (!silence) return [skipped('the time for checks ran out')];
  return [skipped(`${silence}; if it needs a key or an argument, set \`verify.env\` or \`verify.command\``)];
}
