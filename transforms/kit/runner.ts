import { EditConflict, Edits, isLayout, lineAt, type Rendered, type Span, startOf } from './edits.js';
import type { Finding, MigrationInput, MigrationOutput, Transform, Tree } from './migration.js';
import type { EditableFile, Line, Place, Result, Rule, RuleContext, Unwritten } from './rule.js';

/** What the runner needs of a repository that is opened in some language. */
export interface Codebase<File extends EditableFile, Target> {
  readonly tree: Tree;
  /** The files that rules look at. */
  readonly files: readonly File[];
  /** Every file that rules may have edited. */
  readonly parsed: readonly File[];
  /** Files that stay on the old SDK. Rules pass over them, and they are not written. */
  readonly held?: ReadonlySet<string>;
  /** New files, with their text. */
  readonly added?: ReadonlyMap<string, string>;
  placeOf(target: Target): Place<File>;
  /** What counts as one rewrite, however many edits it holds. */
  statementAt?(place: Place<File>): Span;
  /** Forgets all that rules have decided, so that they can run again on the same tree. */
  restart?(input: MigrationInput, purpose: Purpose): void;
  /** Finishes a file's edits and applies them, if it has any. It throws where they clash or the result would not parse. */
  render(file: File): Rendered | undefined;
}

export type Purpose = 'migrate' | 'review';

/** Stands, in an `order`, for every rule that it does not name. Those run in the order of their names. */
export const OTHER_RULES = '*';

/** What a migration declares so that the runner can run it. */
export interface TransformDeclaration<Project, File, Target> extends Pick<Transform, 'wire'> {
  readonly rules: readonly Rule<Project, File, Target>[];
  /** The names of the rules whose order matters. */
  readonly order?: readonly string[];
  /** Undefined where there is nothing to look at. */
  open(input: MigrationInput, purpose: Purpose): Project | undefined | Promise<Project>;
  /**
   * One opened project serves all plans and the review of a tree. For that, `open` must depend on neither, and rules
   * must keep their decisions where a `restart` forgets them.
   */
  readonly opensOnce?: boolean;
  /** Runs after the rules, before their edits are applied. */
  finishEdits?(project: Project): void;
  /** The manifests' changes, the notes, and whatever it changes in the rules' result. */
  conclude(project: Project, result: Result, input: MigrationInput): Conclusion | Promise<Conclusion>;
}

type Written = Pick<MigrationOutput, 'files' | 'rewrites'>;
type Conclusion = Pick<MigrationOutput, 'dependencies'> & Partial<MigrationOutput>;

/** The one way in which rules are run, for every migration and for reviews. */
export function defineTransform<
  Project extends Codebase<File, Target>,
  File extends EditableFile,
  Target extends object,
>(declaration: TransformDeclaration<Project, File, Target>): Required<Omit<Transform, 'wire'>> & Transform {
  const rules = inOrder(declaration.rules, declaration.order);
  const migrating = rules.filter(({ runsIn }) => runsIn !== 'review');
  const idle = new WeakMap<Tree, Project>();
  const open = (input: MigrationInput, purpose: Purpose): ReturnType<typeof declaration.open> => {
    const project = idle.get(input.tree);
    idle.delete(input.tree);
    project?.restart?.(input, purpose);
    return project ?? declaration.open(input, purpose);
  };
  const keep = (project: Project): void => void (declaration.opensOnce && idle.set(project.tree, project));
  return {
    rules,
    wire: declaration.wire,

    async migrate(input) {
      const project = await open(input, 'migrate');
      if (!project) return { files: new Map(), dependencies: [], rewrites: new Map(), findings: [] };
      const work = runRules(project, migrating, input.lookAhead);
      declaration.finishEdits?.(project);
      const result = applyEdits(project, work);
      for (const { id: rule, runOnResult } of migrating) {
        runOnResult?.(project, result, {
          editText: (path, span, replacement) => void work.textEdits.push({ rule, path, span, replacement }),
          report: ({ path, line }, severity, message) =>
            void result.findings.push({ rule, severity, file: path, line, message }),
        });
      }
      const { files, rewrites } = result;
      const { findings = result.findings, ...concluded } = await declaration.conclude(project, result, input);
      const output = { files, rewrites, ...concluded, findings: inReadingOrder(findings, rules) };
      keep(project);
      return { ...output, ...withTextEdits(output, work, project.tree) };
    },

    async review(input) {
      const project = rules.some(({ runsIn }) => runsIn) ? await open(input, 'review') : undefined;
      if (!project) return [];
      const findings = reviewProject(project, rules);
      keep(project);
      return findings;
    },
  };
}

/** Runs the rules for code that has moved. No edit is applied, so lines are those of the files as they are. */
export function reviewProject<Project extends Codebase<File, Target>, File extends EditableFile, Target extends object>(
  project: Project,
  rules: readonly Rule<Project, File, Target>[],
): Finding[] {
  const reviewing = rules.filter(({ runsIn }) => runsIn !== undefined);
  return inReadingOrder(findingsOf(runRules(project, reviewing).notes, new Map()), rules);
}

function inOrder<Named extends { readonly id: string }>(
  rules: readonly Named[],
  order: readonly string[] = [OTHER_RULES],
): Named[] {
  const nameOf = ({ id }: Named): string => id.slice(id.indexOf('/') + 1);
  const ordered = order.flatMap((name) => {
    const named = rules.filter((rule) =>
      name === OTHER_RULES ? !order.includes(nameOf(rule)) : name === nameOf(rule),
    );
    if (named.length === 0) throw new Error(`The order of rules names ${name}, which is no rule`);
    return named;
  });
  if (ordered.length !== rules.length) throw new Error('The order of rules must give each rule one place');
  return ordered;
}

interface Note extends Omit<Finding, 'file' | 'line'> {
  readonly at: Place<EditableFile> | Line;
}

/** What the rules have said and counted. Their edits are with the files. */
interface Work {
  readonly notes: Note[];
  /** For each file, where each rule's rewrites start. */
  readonly rewrites: Map<EditableFile, Map<string, { rule: string; offset: number }>>;
  readonly textEdits: { rule: string; path: string; span: Span; replacement: string }[];
}

const isLine = (at: object): at is Line => 'line' in at;

function runRules<Project extends Codebase<File, Target>, File extends EditableFile, Target extends object>(
  project: Project,
  rules: readonly Rule<Project, File, Target>[],
  alsoHeld = false,
): Work {
  const work: Work = { notes: [], rewrites: new Map(), textEdits: [] };
  const contextFor = (rule: string, counts: boolean): RuleContext<Target> => {
    const count = (target: Target): void => {
      const place = project.placeOf(target);
      const { start, end } = project.statementAt?.(place) ?? place;
      const inFile = work.rewrites.get(place.file) ?? new Map();
      work.rewrites.set(place.file, inFile.set(`${rule} ${start} ${end}`, { rule, offset: start }));
    };
    return {
      edit(target, replacement) {
        const place = project.placeOf(target);
        place.file.edits.replace(place, replacement);
        if (counts && !isLayout(place.file.text, place, replacement)) count(target);
      },
      editText: (path, span, replacement) => void work.textEdits.push({ rule, path, span, replacement }),
      report: (at, severity, message) =>
        void work.notes.push({ rule, severity, message, at: isLine(at) ? at : project.placeOf(at) }),
      count(target) {
        if (counts) count(target);
        return contextFor(rule, false);
      },
    };
  };
  for (const rule of rules) {
    const context = contextFor(rule.id, true);
    rule.runOnProject?.(project, context);
    for (const file of project.files) if (alsoHeld || !project.held?.has(file.path)) rule.run?.(file, context);
  }
  return work;
}

function applyEdits<File extends EditableFile, Target>(
  project: Codebase<File, Target>,
  work: Work,
): Result & { findings: Finding[] } {
  const files = new Map(project.added);
  const rewrites = new Map<string, number>();
  const unwritten: Unwritten[] = [];
  const rendered = new Map<EditableFile, Rendered>();
  for (const file of project.parsed.filter(({ path }) => !project.held?.has(path))) {
    const { path, text } = file;
    const made = [...(work.rewrites.get(file)?.values() ?? [])];
    const outcome = project.tree.locked(path) && made.length > 0 ? 0 : render(project, file);
    if (typeof outcome === 'number') {
      const missed = made.map(({ rule, offset }) => ({ rule, line: lineAt(text, offset) }));
      unwritten.push({ path, line: lineAt(text, outcome), missed });
    } else if (outcome && outcome.text !== text) {
      rendered.set(file, outcome);
      files.set(path, outcome.text);
      for (const { rule } of made) rewrites.set(rule, (rewrites.get(rule) ?? 0) + 1);
    }
  }
  return { files, rewrites, unwritten, findings: findingsOf(work.notes, rendered) };
}

/** These come after a migration has concluded, which takes each changed file for code. */
function withTextEdits(output: Written, { textEdits }: Work, tree: Tree): Written {
  const rewrites = new Map(output.rewrites);
  const byPath = new Map<string, Edits>();
  for (const { rule, path, span, replacement } of textEdits) {
    const edits = byPath.get(path) ?? new Edits(output.files.get(path) ?? tree.read(path) ?? '');
    const { size } = edits;
    edits.replace(span, replacement);
    byPath.set(path, edits);
    rewrites.set(rule, (rewrites.get(rule) ?? 0) + edits.size - size);
  }
  const texts = [...byPath].map(([path, edits]): [string, string] => [path, edits.render().text]);
  return { files: new Map([...output.files, ...texts]), rewrites };
}

/** The new text, or the offset of the trouble. */
function render<File extends EditableFile, Target>(
  project: Codebase<File, Target>,
  file: File,
): Rendered | number | undefined {
  try {
    return project.render(file);
  } catch (error) {
    if (error instanceof EditConflict) return error.offset;
    if (error instanceof SyntaxError) return 0;
    throw error;
  }
}

function findingsOf(notes: readonly Note[], rendered: ReadonlyMap<EditableFile, Rendered>): Finding[] {
  return notes.map(({ at, ...note }) => {
    if (isLine(at)) return { ...note, file: at.path, line: at.line };
    const { path, text } = at.file;
    return { ...note, file: path, line: rendered.get(at.file)?.lineOf(startOf(at)) ?? lineAt(text, startOf(at)) };
  });
}

/** Sorted by file and line, each said once. */
function inReadingOrder(findings: readonly Finding[], rules: readonly Rule<never, never, never>[]): Finding[] {
  const once = new Map(rules.map((rule) => [rule.id, rule.once]));
  const unique = new Map<string, Finding>();
  for (const finding of findings.toSorted((a, b) => a.file.localeCompare(b.file, 'en') || a.line - b.line)) {
    const { rule, severity, file, line, message } = finding;
    const [where, what] = [once.get(rule) ? '' : [file, line], once.get(rule) === true ? severity : message];
    const key = JSON.stringify([rule, where, what]);
    if (!unique.has(key)) unique.set(key, finding);
  }
  return [...unique.values()];
}
