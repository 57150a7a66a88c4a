import type { Finding } from '../../../../transforms/kit/migration.js';
import { groupBy } from '../../../group-by.js';
import { fileIn } from '../../../packages/paths.js';
import { counted, lineOf } from '../../../report/plain-text.js';
import type { ProjectContext } from '../../check.js';
import { migrationNamedIn } from '../../outcome.js';
import { excerpt, quote, steady } from './excerpt.js';
import type { Gate } from './find/gates.js';
import { SCRIPTS_RULE } from './index.js';
import { type Place, placeOf } from './read/places.js';
import type { Failure } from './read/reading.js';
import type { StepResult } from './results.js';

/** For one step. More than these mostly have one cause. */
export const MOST_BLOCKERS = 20;

type Context = Pick<ProjectContext, 'before' | 'after' | 'migrations'>;

export function nameOf({ name, dir }: Pick<Gate, 'name' | 'dir'>): string {
  return quote(name, 60) + (dir ? ` in ${quote(dir, 60)}` : '');
}

/** One for each new failure, however many gates show it. */
export function blockersOf(results: readonly StepResult[], context: Context): Finding[] {
  const worse = results.filter(({ comparison }) => comparison.is === 'worse');
  const brokenBuild = worse.find(({ gate }) => gate.kind === 'build');
  const all = worse.flatMap((result) => {
    const { comparison, gate } = result;
    if (comparison.is !== 'worse') return [];
    if (comparison.failures.length > 0) return ofFailures(comparison.failures, result, context);
    // What fails with nothing to show after a failed build, such as a `chmod`, is its echo.
    const cause = brokenBuild ?? worse.find((other) => other.gate === gate);
    return cause === result ? ofWholeStep(result, comparison.lostTests, context) : [];
  });
  return groupBy(all, ({ key }) => key).map(([{ file, line, message }]) => {
    const id = migrationNamedIn(context.migrations, context.before.read(file));
    return { rule: `${id}/${SCRIPTS_RULE.id}`, severity: 'blocker', file, line, message };
  });
}

interface Blocker extends Place {
  readonly message: string;
  /** The same for the same failure in another gate. */
  readonly key: string;
}

function ofFailures(failures: readonly Failure[], result: StepResult, context: Context): Blocker[] {
  const { gate, step, after, again = after } = result;
  const isTest = after.reading?.tests !== undefined;
  // Files run in parallel, so the order of the output is not the same each time.
  // A test's source goes before its compiled copy, which a runner may find too.
  const sources = new Set(context.after.paths);
  const order = ({ file = '', line = 0, name }: Failure): string =>
    `${Number(!sources.has(file))} ${file} ${String(line).padStart(9)} ${name}`;
  const sorted = failures
    .map((failure) => ({ failure, key: order(failure) }))
    .sort((a, b) => Number(a.key > b.key) - Number(a.key < b.key));
  return sorted.slice(0, MOST_BLOCKERS).map(({ failure }) => {
    const { name, file, text } = failure;
    const place = placeOf(failure, step.dir, context.after) ?? placeOfScript(result, context);
    const twins = again.reading?.failures.filter((other) => other.name === name && other.file === file) ?? [];
    const said = excerpt(
      text,
      twins.flatMap((twin) => twin.text),
    );
    const message = sentence(isTest ? failedTest(failure, gate) : newFinding(failure, gate, place), said);
    return { ...place, message, key: JSON.stringify([isTest ? place.file : place, name]) };
  });
}

function failedTest({ name, file, isOfRun }: Failure, gate: Gate): string {
  if (name === '') return `The tests in ${quote(file ?? '', 100)} no longer run in ${nameOf(gate)}`;
  return isOfRun
    ? `${nameOf(gate)} now fails outside any test`
    : `The test ${quote(steady(name), 200)} now fails in ${nameOf(gate)}`;
}

function newFinding({ name, file }: Failure, gate: Gate, place: Place): string {
  if (name === 'format' && file === place.file)
    return `${nameOf(gate)} now fails on this file. Run the formatter on it`;
  const elsewhere = file && file !== place.file ? ` in ${quote(file, 100)}` : '';
  return `${nameOf(gate)} now reports ${name ? quote(name, 80) : 'a problem'}${elsewhere}`;
}

function ofWholeStep(result: StepResult, lostTests: number | undefined, context: Context): Blocker {
  const { gate, step, before, after, again = after } = result;
  const old = new Set(before?.lines.map(steady));
  const fresh = after.lines.filter((line) => !old.has(steady(line)));
  const place = placeOf({ name: '', text: fresh }, step.dir, context.after) ?? placeOfScript(result, context);
  const message = lostTests
    ? `${counted(lostTests, 'test that passed before no longer runs', 'tests that passed before no longer run')} in ${nameOf(gate)}.`
    : sentence(`${nameOf(gate)} now fails at ${quote(step.command, 100)}`, excerpt(fresh, again.lines));
  return { ...place, message, key: message };
}

function placeOfScript({ gate, step }: StepResult, { after }: Context): Place {
  const script = step.callers.at(-1);
  if (!script) return { file: gate.file, line: lineOf(after.read(gate.file), gate.name) };
  const file = fileIn(script.dir, 'package.json');
  return { file, line: lineOf(after.read(file), JSON.stringify(step.command).slice(1, -1), `"${script.name}"`) };
}

function sentence(claim: string, said: string): string {
  return said ? `${claim}: ${said}` : `${claim}.`;
}
