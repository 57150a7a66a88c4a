import type { Finding } from '../../transforms/kit/migration.js';
import type { Installation } from '../packages/npm/install/install.js';
import { Refusal } from '../packages/npm/install/refusal.js';
import { type Workbench, withWorkbench } from '../packages/npm/install/workbench.js';
import type { Verification } from '../report/report.js';
import { openSandbox } from '../sandbox/bubblewrap.js';
import type { VerifyInput } from './input.js';
import { firstChangedLine, migrationFor } from './lockfile.js';
import { type Outcome, skipped, summarise } from './outcome.js';
import { ruleId } from './rules.js';
import { type Scope, scopesOf } from './scope.js';
import { setUp } from './side.js';
import { checkTypes } from './types/check.js';
import { compareInPart } from './types/in-part.js';
import { checkWire } from './wire/check.js';
import { serversOf } from './wire/servers.js';

/** No project is begun after this long, so that a large repository gets a partial answer rather than none. */
const BUDGET_MS = 10 * 60_000;

interface Outcomes {
  readonly types: readonly Outcome[];
  readonly wire: readonly Outcome[];
}

/** The type check and the wire check, before against after, for each npm project that the changes touch. */
export async function verify(input: VerifyInput): Promise<{ verification: Verification[]; findings: Finding[] }> {
  const deadline = performance.now() + BUDGET_MS;
  const scopes = scopesOf(input.before, input.after, input.changed);
  const all: Outcomes[] = [];
  for (const scope of scopes) {
    const { types, wire } =
      performance.now() > deadline
        ? notChecked('the time for checks ran out')
        : await verifyProject(input, scope, deadline);
    const name = scopes.length > 1 ? `\`${scope.project.dir || '.'}\`: ` : '';
    all.push({ wire, types: types.map((outcome) => ({ ...outcome, detail: name + outcome.detail })) });
  }
  const [types, wire] = [all.flatMap((outcomes) => outcomes.types), all.flatMap((outcomes) => outcomes.wire)];
  return {
    verification: [
      summarise('types', types, 'no JavaScript or TypeScript package changed'),
      summarise('wire', wire, 'no server was found to start; name one with `verify.command`'),
    ],
    findings: [...types, ...wire].flatMap((outcome) => outcome.findings ?? []),
  };
}

function notChecked(reason: string): Outcomes {
  return { types: [skipped(reason)], wire: [skipped(reason)] };
}

async function verifyProject(input: VerifyInput, scope: Scope, deadline: number): Promise<Outcomes> {
  const whole = await attempt((bench) => compareSides(bench, input, scope));
  if (typeof whole !== 'string') return whole;
  const reason = `not installed: ${whole}`;
  const types = performance.now() > deadline ? '' : await attempt((bench) => compareInPart(bench, input, scope, whole));
  return { ...notChecked(reason), ...(typeof types !== 'string' && { types: [types] }) };
}

/** The result, or why the project could not be installed. */
async function attempt<Result>(check: (bench: Workbench) => Promise<Result | string>): Promise<Result | string> {
  try {
    return await withWorkbench('verify', check);
  } catch (error) {
    if (error instanceof Refusal) return error.message;
    throw error;
  }
}

/** After comes first: where it has no type error and no server, before need not be installed at all. */
async function compareSides(bench: Workbench, input: VerifyInput, scope: Scope): Promise<Outcomes | string> {
  const progress = (doing: string): void =>
    input.onProgress?.(`${doing}${scope.project.dir && ` in ${scope.project.dir}`}`);
  progress('Installing the new dependencies');
  const after = await setUp(bench, input, scope, input.after);

  const servers = serversOf(input, scope);
  const sandbox = await openSandbox();
  progress('Checking the migrated code');
  const [types, wire] = after.usable
    ? await Promise.all([
        checkTypes(bench.root, input, scope),
        typeof sandbox === 'string' ? undefined : checkWire({ sandbox, root: bench.root, input }, servers),
      ])
    : [];

  let before: Installation | undefined;
  if (after.rejected || types?.needsBefore || wire?.needsBefore) {
    progress('Installing the old dependencies');
    before = await setUp(bench, input, scope, input.before);
    progress('Comparing with the code as it was');
  }
  const broken = after.rejected && !before?.rejected ? [brokenInstall(input, scope, after)] : [];
  if (!types || before?.usable === false) {
    const reason = `${after.command} fails with ${before?.rejected ?? after.rejected}`;
    return broken.length > 0 ? { ...notChecked(`not installed: ${reason}`), types: broken } : reason;
  }
  const [typeOutcome, wireOutcomes] = await Promise.all([types.conclude(), wire?.conclude()]);
  return {
    types: [...broken, typeOutcome],
    wire: wireOutcomes ?? (servers.length > 0 ? [skipped(String(sandbox))] : []),
  };
}

function brokenInstall({ before, after, migrations }: VerifyInput, scope: Scope, installation: Installation): Outcome {
  const detail = `\`${installation.command}\` now fails with ${installation.rejected}`;
  // The lockfile check has the blocker where there is a lockfile.
  if (scope.project.lockfiles.length > 0) return { status: 'failed', detail };
  const file = scope.members[0]?.manifest ?? 'package.json';
  const { id } = migrationFor(
    migrations.map(({ migration }) => migration),
    before.read(file),
  );
  const line = firstChangedLine(before, after, file);
  const message = `${detail}. Change the dependencies that it names until it passes.`;
  return {
    status: 'failed',
    detail,
    findings: [{ rule: ruleId(id, 'lockfile'), severity: 'blocker', file, line, message }],
  };
}
