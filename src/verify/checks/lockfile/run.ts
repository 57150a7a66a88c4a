import type { Finding } from '../../../../transforms/kit/migration.js';
import { packageSystems } from '../../../packages/manifests.js';
import { dirOf } from '../../../packages/paths.js';
import { lineOf } from '../../../report/plain-text.js';
import type { CheckContext } from '../../check.js';
import { combine, migrationNamedIn, type Outcome } from '../../outcome.js';
import { enclosingLockfile } from './enclosing-workspace.js';
import { LOCKFILE_RULE } from './index.js';

/** Refreshes the lockfiles of the changed manifests. Each that cannot be refreshed gets a blocker with the command. */
export async function inRepository(
  context: CheckContext,
): Promise<{ outcomes: Outcome[]; files: Map<string, string> }> {
  const files = new Map<string, string>();
  const outcomes: Outcome[] = [];
  for (const ecosystem of new Set(context.migrations.map(({ migration }) => migration.ecosystem))) {
    const migrations = context.migrations.filter(({ migration }) => migration.ecosystem === ecosystem);
    const preferred = Object.fromEntries(
      migrations.flatMap(({ migration }) => Object.entries(migration.prefers ?? {})),
    );
    for (const result of await packageSystems[ecosystem].refresh({ ...context, preferred })) {
      const { lockfile, manifest, command, status } = result;
      if (status === 'passed') {
        if (result.text !== context.after.read(lockfile)) files.set(lockfile, result.text);
        outcomes.push({ status, detail: `\`${lockfile}\` is refreshed` });
        continue;
      }
      const detail = `\`${lockfile}\` was not refreshed: ${result.reason}`;
      const where = dirOf(lockfile) ? ` in \`${dirOf(lockfile)}\`` : '';
      const message = `${detail}. ${status === 'failed' ? 'Resolve that, run' : 'Run'} \`${command}\`${where} and commit the lockfile.`;
      outcomes.push({ status, detail, findings: [installBlocker({ ...context, migrations }, manifest, message)] });
    }
  }
  const outside = lockfileOutside(context);
  if (!outside) return { files, outcomes };
  const isWorthSaying = files.size > 0 || outcomes.some(({ status }) => status !== 'passed');
  return { files, outcomes: isWorthSaying ? [combine(outcomes, ''), outside] : [outside] };
}

/** A blocker on the first changed line of a manifest whose dependencies cannot be locked or installed. */
export function installBlocker({ before, after, migrations }: CheckContext, file: string, message: string): Finding {
  const [old = [], lines = []] = [before, after].map((tree) => tree.read(file)?.split(/,?\r?\n/));
  const line = lines.findIndex((text) => !old.includes(text)) + 1 || 1;
  const rule = `${migrationNamedIn(migrations, before.read(file))}/${LOCKFILE_RULE.id}`;
  return { rule, severity: 'blocker', file, line, message };
}

/** When the folder is only a member of a workspace, the lockfile that its changes affect is out of reach. */
function lockfileOutside({ migrations, after, dir }: CheckContext): Outcome | undefined {
  const first = migrations.find(
    ({ migration, report }) => migration.ecosystem === 'npm' && report.dependencies.length > 0,
  );
  const change = first?.report.dependencies.find(({ to }) => to !== undefined) ?? first?.report.dependencies[0];
  const lockfile = change && enclosingLockfile(dir);
  if (!first || !change || !lockfile) return undefined;
  const detail = `\`${lockfile}\` was not refreshed: it belongs to the workspace above this folder`;
  const message = `${detail}. Run your package manager's install there and commit the lockfile.`;
  const [rule, file] = [`${first.migration.id}/${LOCKFILE_RULE.id}`, change.manifest];
  const line = lineOf(after.read(file), `"${change.name}"`);
  return { status: 'skipped', detail, findings: [{ rule, severity: 'blocker', file, line, message }] };
}
