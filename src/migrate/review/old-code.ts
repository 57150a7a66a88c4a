import { structuredPatch } from 'diff';
import minVersion from 'semver/ranges/min-version.js';
import { moduleGraphOf, specifiersIn } from '../../../transforms/kit/js/project/module-graph.js';
import { isScript } from '../../../transforms/kit/js/syntax/parse.js';
import type { Migration, MigrationInput, MigrationOutput } from '../../../transforms/kit/migration.js';
import { asCode, firstFew } from '../../report/plain-text.js';
import type { ReviewFinding, Suggestion } from '../../report/review.js';
import { type FollowUpContext, toFollowUps } from '../follow-ups.js';
import { findingsOnInputLines } from '../line-map.js';
import { oldCodeRule } from '../rules.js';
import { hasMoved, packagesAbove } from './moved-packages.js';

/**
 * Code for the old SDK in packages that have left it: one finding for each file that the migration would change,
 * and the migration's own follow-ups in such files.
 */
export function findOldCode(
  migration: Migration,
  output: MigrationOutput,
  input: MigrationInput,
  context: FollowUpContext,
): ReviewFinding[] {
  const { tree, packages } = input;
  const isInMovedPackage = (path: string): boolean =>
    tree.read(path) !== undefined && !tree.locked(path) && hasMoved(migration, packages, path);
  const importsOld = (path: string): boolean =>
    isScript(path) && imports(tree.read(path) ?? '', migration.detects.name);
  const followUps = findingsOnInputLines(output, tree).filter(
    ({ file, severity }) =>
      severity !== 'info' && isInMovedPackage(file) && (output.files.has(file) || importsOld(file)),
  );
  const changed = [...output.files].filter(([path]) => isScript(path) && isInMovedPackage(path));
  const graph = changed.length > 0 ? moduleGraphOf(tree, packages) : undefined;
  const blocked = output.findings.filter(({ severity }) => severity === 'blocker').map(({ file }) => file);

  const perFile = changed.flatMap(([file, after]): ReviewFinding[] => {
    const missing = missingDependencies(file, output, input);
    const linked = new Set([...(graph?.withImports([file]) ?? []), ...(graph?.withImporters([file]) ?? [])]);
    const partners = [...output.files.keys()].filter((other) => other !== file && linked.has(other));
    const steps = [
      'Make this change',
      ...(missing.length > 0 ? [`depend on ${listed(missing)}`] : []),
      ...(partners.length > 0 ? [`move ${listed(partners)} with it`] : []),
    ];
    const cause = importsOld(file) ? `This imports \`${migration.detects.name}\`` : 'This is written for the old SDK';
    const message = `${cause}, but the package has moved to ${migration.target}. ${new Intl.ListFormat('en-GB').format(steps)}.`;

    const { lines, diff, suggestion } = compare(tree.read(file) ?? '', after);
    const rule = oldCodeRule(migration).id;
    const kept = toFollowUps(
      lines.map((line) => ({ rule, severity: 'blocker', file, line, message })),
      context,
    );
    const alone = steps.length === 1 && kept.length === lines.length && !blocked.some((path) => linked.has(path));
    return kept
      .slice(0, 1)
      .map((first) => ({ ...first, lines: kept.map(({ line }) => line), diff, ...(alone && { suggestion }) }));
  });
  return [...perFile, ...toFollowUps(followUps, context)];
}

function imports(text: string, name: string): boolean {
  return specifiersIn(text).some((specifier) => specifier === name || specifier.startsWith(`${name}/`));
}

/** What the new text imports and the package lacks, or has at an earlier major version. */
function missingDependencies(file: string, output: MigrationOutput, { packages }: MigrationInput): string[] {
  const after = output.files.get(file) ?? '';
  const above = packagesAbove(packages, file);
  const declared = above.flatMap(({ dependencies }) => dependencies);
  const needed = output.dependencies.flatMap(({ manifest, name, range }) => {
    if (!range || !above.some((member) => member.manifest === manifest) || !imports(after, name)) return [];
    const present = declared.find((dependency) => dependency.name === name);
    const lacking = !present || Number.parseInt(present.version ?? '', 10) < (minVersion(range)?.major ?? 0);
    return lacking ? [`${name}@${range}`] : [];
  });
  return [...new Set(needed)];
}

const listed = (names: readonly string[]): string => firstFew(names.map(asCode), 3, ', ', ', ');

/**
 * The suggestion runs from the first change to the last. Any less would not be right alone: a new import breaks the
 * old calls, and a new call breaks on the old import.
 */
function compare(before: string, after: string): { lines: number[]; diff: string; suggestion: Suggestion } {
  const [old, fresh] = [linesOf(before), linesOf(after)];
  const { hunks } = structuredPatch('', '', `${old.join('\n')}\n`, `${fresh.join('\n')}\n`, '', '', { context: 0 });
  const range = (start: number, length: number): number[] => Array.from({ length }, (_, index) => start + index);
  // An insertion takes no line, so its span borrows the one above.
  const spans = hunks.flatMap(({ oldStart, oldLines }) =>
    oldLines > 0 ? range(oldStart, oldLines) : [Math.max(1, oldStart - 1)],
  );
  const replaced = hunks.flatMap(({ oldStart, oldLines }) => range(oldStart, oldLines));
  const [startLine = 1, endLine = 1] = [spans[0], spans.at(-1)];
  return {
    lines: replaced.length > 0 ? replaced : [...new Set(spans)],
    diff: hunks.flatMap(({ oldStart, lines }) => [`@@ line ${oldStart} @@`, ...lines]).join('\n'),
    suggestion: { startLine, endLine, lines: fresh.slice(startLine - 1, fresh.length - (old.length - endLine)) },
  };
}

function linesOf(text: string): string[] {
  return text.replace(/^\uFEFF|\r?\n$/g, '').split(/\r?\n/);
}
