import type { Finding, Migration, Tree } from '../../transforms/kit/migration.js';
import type { LockfileResult } from '../packages/ecosystem.js';
import { systemOf } from '../packages/manifests.js';
import { dirOf } from '../packages/paths.js';
import type { Verification } from '../report/report.js';
import { type Outcome, summarise } from './outcome.js';
import { ruleId } from './rules.js';

export interface LockfileInput {
  readonly migrations: readonly Migration[];
  readonly before: Tree;
  /** With the manifests changed and the lockfiles as they were. */
  readonly after: Tree;
  readonly onProgress?: (text: string) => void;
}

export interface LockfileCheck {
  /** The new text of each lockfile that changed. */
  readonly files: ReadonlyMap<string, string>;
  readonly verification: Verification;
  readonly findings: readonly Finding[];
}

/** Refreshes the lockfiles of the changed manifests. Each that cannot be refreshed gets a blocker with the command. */
export async function checkLockfiles({ migrations, before, after, onProgress }: LockfileInput): Promise<LockfileCheck> {
  const files = new Map<string, string>();
  const outcomes: Outcome[] = [];
  for (const ecosystem of new Set(migrations.map((migration) => migration.ecosystem))) {
    const candidates = migrations.filter((migration) => migration.ecosystem === ecosystem);
    for (const result of await (await systemOf(ecosystem).load()).refresh(before, after, onProgress)) {
      if (result.status === 'passed') {
        if (result.text !== after.read(result.lockfile)) files.set(result.lockfile, result.text);
        outcomes.push({ status: 'passed', detail: `\`${result.lockfile}\` is refreshed` });
      } else {
        const { id } = migrationFor(candidates, before.read(result.manifest));
        outcomes.push(notRefreshed(result, id, firstChangedLine(before, after, result.manifest)));
      }
    }
  }
  return {
    files,
    verification: summarise('lockfile', outcomes, 'no lockfile is affected'),
    findings: outcomes.flatMap((outcome) => outcome.findings ?? []),
  };
}

function notRefreshed(
  result: Exclude<LockfileResult, { status: 'passed' }>,
  migrationId: string,
  line: number,
): Outcome {
  const { lockfile, manifest, command, status, reason } = result;
  const detail = `\`${lockfile}\` was not refreshed: ${reason}`;
  const where = dirOf(lockfile) ? ` in \`${dirOf(lockfile)}\`` : '';
  const message = `${detail}. ${status === 'failed' ? 'Resolve that, run' : 'Run'} \`${command}\`${where} and commit the lockfile.`;
  const finding: Finding = {
    rule: ruleId(migrationId, 'lockfile'),
    severity: 'blocker',
    file: manifest,
    line,
    message,
  };
  return { status, detail, findings: [finding] };
}

/** The migration that a manifest's trouble is put down to: the one whose SDK it named. */
export function migrationFor(migrations: readonly Migration[], manifest: string | undefined): Pick<Migration, 'id'> {
  return migrations.find(({ detects }) => manifest?.includes(detects.name)) ?? migrations[0] ?? { id: 'sdkshift' };
}

export function firstChangedLine(before: Tree, after: Tree, path: string): number {
  const old = new Set(before.read(path)?.split(/,?\r?\n/));
  return (
    Math.max(
      0,
      after
        .read(path)
        ?.split(/,?\r?\n/)
        .findIndex((line) => !old.has(line)) ?? 0,
    ) + 1
  );
}
