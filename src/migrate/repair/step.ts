import type { InstalledProject } from '../../verify/check.js';
import { migrationAt } from '../../verify/checks/types/compare.js';
import type { CompileError } from '../../verify/checks/types/job.js';
import { sessionOf } from '../../verify/checks/types/session.js';
import { type Draft, withFiles } from '../draft.js';
import type { StepResult } from '../steps.js';
import type { RepairJob, RepairResult } from './job.js';
import { CAST_RULE, REPAIR_RULE } from './rules.js';

const BOM = '\uFEFF';

/** Mends the type errors that the migration added, where the owner would see them. The type check reports the rest. */
export async function repair(project: InstalledProject, start: Draft): Promise<StepResult> {
  const session = sessionOf(project);
  const found = await session.check(project, { aside: false });
  if (typeof found === 'string') return { draft: start };
  // Where a rule has left a blocker, the error is true, and a cast would hide it.
  const isBlocked = ({ file, line }: CompileError): boolean =>
    start.findings.some((each) => each.severity === 'blocker' && each.file === file && each.line === line);
  const wanted = found.added.filter((error) => error.standing !== 'aside' && !isBlocked(error));
  if (wanted.length === 0) return { draft: start };

  project.onProgress('Repairing types');
  const editable = found.checked.filter((path) => !start.tree.locked(path) && !start.original.ignored(path));
  const job: Pick<RepairJob, 'wanted' | 'errors' | 'editable'> = { wanted, errors: found.errors, editable };
  const result = await session.ask<RepairResult>(project, 'after', job);
  if (typeof result === 'string') return { draft: start, notes: [`No type error was repaired, as ${result}.`] };
  if (result.files.length === 0) return { draft: start };

  const texts = new Map(
    result.files.map(({ path, text }) => [path, (start.tree.read(path)?.startsWith(BOM) ? BOM : '') + text]),
  );
  const draft = withFiles(start, texts);
  session.revise(draft.tree, result.errors);
  // The next steps format and build there.
  if (typeof (await project.sandbox()) !== 'string') {
    await project.withWorkingCopy('after', async (copy) => {
      for (const [path, text] of texts) copy.write(path, text);
    });
  }
  const rewrites = result.files.flatMap(({ path, casts, others }) => [
    { rule: `${migrationAt(project, path)}/${REPAIR_RULE.id}`, count: others },
    { rule: `${migrationAt(project, path)}/${CAST_RULE.id}`, count: casts },
  ]);
  return { draft, rewrites };
}
