import type { Finding } from '../../../transforms/kit/migration.js';
import { counted } from '../../report/plain-text.js';
import type { Sandbox } from '../../sandbox/bubblewrap.js';
import type { VerifyInput } from '../input.js';
import { type Outcome, type Pending, skipped } from '../outcome.js';
import { ruleId } from '../rules.js';
import type { Entry } from './command.js';
import { newDemands } from './demands.js';
import { crashSite, lastWords, type Place, placeOf, quoted } from './explain.js';
import { launchOf } from './launch.js';
import { type Loss, lossesOf } from './losses.js';
import { observe, type Sighting } from './observe.js';
import { isTypeScript, type Server } from './servers.js';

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
  if (server.entries.length === 0) return [skipped('`verify.command` names no script of the repository')];
  if (attempts.length === 0) return [skipped('the time for checks ran out')];
  const outcomes: Outcome[] = [];
  for (const attempt of attempts) outcomes.push(await compareEntry(setting, server, attempt));
  // An entry that never answered may be a command-line tool beside the server.
  const answered = outcomes.filter(({ status }) => status !== 'skipped');
  return answered.length > 0 ? answered : outcomes.slice(0, 1);
}

async function compareEntry(setting: Setting, server: Server, { entry, after }: Attempt): Promise<Outcome> {
  const name = quoted([entry.file, ...entry.args].join(' '));
  const blocker = (message: string, place: Place = { file: entry.file, line: 1 }): Finding => ({
    rule: ruleId(server.migrationId, 'wire'),
    severity: 'blocker',
    ...place,
    message,
  });

  const before = await look(setting, server, entry, 'before');
  if (!('observation' in before)) {
    const cure = 'if it needs a key or an argument, set `verify.env` or `verify.command`';
    return skipped(`${name} ${before.ending} before the migration${lastWords(before.errors)}; ${cure}`);
  }
  if (!('observation' in after)) {
    const detail = `${name} answered before the migration, and now it ${after.ending}${lastWords(after.errors)}`;
    return {
      status: 'failed',
      detail,
      findings: [blocker(`${detail}.`, crashSite(setting.input.after, after.errors))],
    };
  }

  let losses = lossesOf(before.observation, after.observation);
  // What differs between two runs of the old code, such as a time in a description, is not our doing.
  const again = losses.length > 0 && (await look(setting, server, entry, 'before'));
  if (again && 'observation' in again) losses = lossesOf(before.observation, after.observation, again.observation);

  const placed = ({ subject, message }: Loss): Finding =>
    blocker(message, placeOf(setting.input, server.member, subject));
  const demands = newDemands(before.observation, after.observation);
  const findings = [
    ...[...losses, ...demands.filter(({ certain }) => certain)].map(placed),
    ...after.observation.faults.map((fault) => blocker(fault)),
  ];
  const doubts = demands
    .filter(({ certain }) => !certain)
    .map((demand): Finding => ({ ...placed(demand), severity: 'check' }));
  const [first] = findings;
  if (first) {
    const detail = `${name} has ${counted(findings.length, 'difference')}. ${first.message.replace(/\.$/, '')}`;
    return { status: 'failed', detail, findings: [...findings, ...doubts] };
  }
  const partial = Boolean(before.observation.errors?.length);
  return {
    status: 'passed',
    detail: `${name} answers as before (${after.observation.summary})`,
    partial,
    findings: doubts,
  };
}
