import type { Finding, Migration, MigrationInput, MigrationOutput, Tree } from '../../../transforms/kit/migration.js';
import { isOldSdk } from '../../packages/manifests.js';
import { lineOf } from '../../report/plain-text.js';
import { oldCodeRule, oldDependencyRule } from '../rules.js';
import type { FolderTree } from '../tree.js';
import { allowForUnreadCode } from '../unread-code.js';

const fixCommand = ({ id }: Migration): string => `\`sdkshift check --fix --only ${id}\``;

/** A blocker on the first line that the migration would change, in each of these files of `tree`. */
export function unmigratedFiles(migration: Migration, files: MigrationOutput['files'], tree: Tree): Finding[] {
  return [...files].flatMap(([file, after]): Finding[] => {
    const [lines, wanted] = [tree.read(file)?.split('\n'), after.split('\n')];
    if (!lines || tree.locked(file)) return [];
    const line = lines.findIndex((text, index) => text !== wanted[index]) + 1 || 1;
    const message = `This file still needs migrating to ${migration.target}. Run ${fixCommand(migration)}.`;
    return [{ rule: oldCodeRule(migration).id, severity: 'blocker', file, line, message }];
  });
}

/** The manifests that have the old SDK although the migration, given `input`, would take it out or raise it. */
export function needlessDependencies(
  migration: Migration,
  { tree, packages }: MigrationInput,
  output: MigrationOutput,
  folder: FolderTree,
  severity: Finding['severity'],
): Finding[] {
  const { name: sdk } = migration.detects;
  const { dependencies } = allowForUnreadCode(migration, folder, packages, output.dependencies);
  return packages
    .filter((member) => member.dependencies.some((each) => each.name === sdk && isOldSdk(each, migration) !== false))
    .filter(({ manifest }) => dependencies.some((change) => change.manifest === manifest && change.name === sdk))
    .map(({ manifest }) => ({
      rule: oldDependencyRule(migration).id,
      severity,
      file: manifest,
      line: lineOf(tree.read(manifest), `"${sdk}":`, `"${sdk}"`),
      message: `Nothing here has to stay on the old \`${sdk}\`. Run ${fixCommand(migration)}, which moves what uses it and updates this manifest.`,
    }));
}
