import { rescueComments } from './comments.js';
import { EditConflict, lineAt, type Rendered } from './edits.js';
import { importsOf } from './imports/editor.js';
import type { Finding, RuleInfo } from './migration.js';
import { parseScript } from './parse.js';
import type { Project } from './project.js';
import type { SourceFile } from './source-file.js';

export interface Rule extends RuleInfo {
  /** Only the first of its follow-ups in a repository is reported. */
  readonly once?: boolean;
  /** It is also right about code that has already moved, where it mends old idioms. Other rules see only the old SDK. */
  readonly readsNewSdk?: boolean;
  /** Called for each file that can reach the SDK. It may edit and report in any parsed file. */
  run?(file: SourceFile): void;
  /** Called once, before `run`. */
  runOnProject?(project: Project): void;
}

export const defineRule = (rule: Rule): Rule => rule;

export function runRules(project: Project, rules: readonly Rule[]): void {
  for (const rule of rules) {
    project.rule = rule.id;
    project.readsNewSdk = rule.readsNewSdk === true;
    rule.runOnProject?.(project);
    for (const file of project.files) if (!project.held.has(file.path)) rule.run?.(file);
  }
}

/** The rule that a migration reports under when a file cannot be read or rewritten safely. */
export function unreadableRule(migration: string): Rule {
  return {
    id: `${migration}/unreadable-file`,
    title: 'A file could not be rewritten',
    why: 'A file that does not parse, or whose rewrite would not, is left as it is. The old SDK stays installed while the file imports it.',
    before: 'export function broken( {',
    after: 'export function mended() {}',
    runOnProject(project) {
      for (const [path, { line, reason }] of project.unparsed) {
        project.followUpAt(
          path,
          line,
          'blocker',
          `This file does not parse, so it was left alone: ${reason}. Mend it and run the migration again.`,
        );
      }
    },
  };
}

export interface Rewrite {
  readonly files: Map<string, string>;
  readonly rewrites: Map<string, number>;
  readonly findings: Finding[];
}

/** Applies every edit. A file whose edits clash, or would not parse, stays as it is and gets a blocker under `unreadable`. */
export function applyEdits(project: Project, unreadable: Rule): Rewrite {
  const result: Rewrite = { files: new Map(project.added), rewrites: new Map(), findings: [] };
  for (const file of project.parsed) {
    const outcome = project.held.has(file.path) ? undefined : render(file);
    const rendered = typeof outcome === 'object' ? outcome : undefined;
    if (typeof outcome === 'number') {
      const message =
        'The code here could not be rewritten safely, so the whole file was left alone. Migrate it by hand.';
      result.findings.push({
        rule: unreadable.id,
        severity: 'blocker',
        file: file.path,
        line: lineAt(file.text, outcome),
        message,
      });
    }
    for (const { offset, ...note } of file.notes) {
      result.findings.push({ ...note, file: file.path, line: rendered?.lineOf(offset) ?? lineAt(file.text, offset) });
    }
    if (!rendered || rendered.text === file.text) continue;
    result.files.set(file.path, rendered.text);
    for (const [rule, places] of file.rewritten)
      result.rewrites.set(rule, (result.rewrites.get(rule) ?? 0) + places.size);
  }
  return result;
}

/** The new text, or the offset of the trouble. */
function render(file: SourceFile): Rendered | number | undefined {
  try {
    importsOf(file).finish();
    if (file.edits.size === 0) return undefined;
    const draft = file.edits.render();
    const rendered = rescueComments(file, draft) ? file.edits.render() : draft;
    parseScript(file.path, rendered.text);
    return rendered;
  } catch (error) {
    if (error instanceof EditConflict) return error.offset;
    if (error instanceof SyntaxError) return 0;
    throw error;
  }
}

/** Follow-ups in reading order, each said once. */
export function tidyFindings(findings: readonly Finding[], rules: readonly Rule[]): Finding[] {
  const once = new Set(rules.filter((rule) => rule.once).map(({ id }) => id));
  const unique = new Map<string, Finding>();
  for (const finding of findings.toSorted((a, b) => a.file.localeCompare(b.file, 'en') || a.line - b.line)) {
    const { rule, severity, file, line, message } = finding;
    const key = JSON.stringify(once.has(rule) ? [rule, severity] : [rule, file, line, message]);
    if (!unique.has(key)) unique.set(key, finding);
  }
  return [...unique.values()];
}

/** Runs rules for their follow-ups alone, with the lines of the files as they are. */
export function reviewWith(project: Project, rules: readonly Rule[]): Finding[] {
  runRules(
    project,
    rules.map((rule) => ({ ...rule, readsNewSdk: true })),
  );
  const noted = project.parsed.flatMap((file) =>
    file.notes.map(({ offset, ...note }) => ({ ...note, file: file.path, line: lineAt(file.text, offset) })),
  );
  return tidyFindings([...noted, ...project.findings], rules);
}
