import { runChecks } from '../../src/migrate/checks.js';
import { emptyDraft, withFiles } from '../../src/migrate/draft.js';
import { readTree } from '../../src/migrate/tree.js';
import { lockfile } from '../../src/verify/checks/lockfile/index.js';
import { types } from '../../src/verify/checks/types/index.js';
import { wire as wireCheck } from '../../src/verify/checks/wire/index.js';
import { folder } from '../migrate/folders.js';
import { textOf } from '../packages/tree.js';

const texts = (files) => Object.entries(files).map(([path, content]) => [path, textOf(content)]);

/** Runs checks on a hand-made migration: `changes` laid over `files`. */
export function checked(
  checks,
  files,
  changes,
  { wire, sdk = '@x/sdk', prepare = (_dir) => {}, noSandbox, ...verify } = {},
) {
  const dir = folder(Object.fromEntries(texts(files)));
  prepare(dir);
  const migration = { id: 'm', ecosystem: 'npm', detects: { name: sdk, versions: '<2' } };
  return runChecks(checks, withFiles(emptyDraft(readTree(dir)), new Map(texts(changes))), {
    dir,
    migrations: [{ migration, transform: { wire }, report: { dependencies: [] } }],
    options: { lockfile: true, verify, noSandbox },
    onProgress() {},
  });
}

export async function verified(files, changes, options = {}) {
  const { verification, draft } = await checked([types, wireCheck], files, changes, options);
  return { types: verification[0], wire: verification[1], findings: draft.findings };
}

/** `files` are the new texts of the lockfiles. */
export async function refreshed(before, changes) {
  const { verification, draft } = await checked([lockfile], before, changes);
  const written = [...draft.changes.values()].filter(({ path }) => !(path in changes));
  return {
    verification: verification[0],
    findings: draft.findings,
    files: new Map(written.map(({ path, after }) => [path, after])),
  };
}

/** Lends `use` the installed project of a hand-made migration. */
export async function inProject(files, changes, use, options = {}) {
  const runner = { inProject: (project) => use(project).then(() => [{ status: 'passed', detail: 'used' }]) };
  const check = { name: 'test', whySkipped() {}, load: async () => runner };
  const { verification } = await checked([check], files, changes, options);
  if (verification[0].status !== 'passed') throw new Error(verification[0].detail);
}
