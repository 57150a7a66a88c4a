import { EditConflict, lineAt, type Rendered } from '../edits.js';
import type { Finding, RuleInfo, Severity, Tree } from '../migration.js';
import { loadPhpParser, type PhpFile, type PhpNode } from './parse.js';
import type { PhpProject } from './project.js';
import { removeOrphanedImports } from './rewrite.js';

export interface PhpRule extends RuleInfo {
  /** Each of its messages is reported once in a repository. */
  readonly once?: boolean;
  run(project: PhpProject, context: PhpRuleContext): void;
}

export interface PhpRuleContext {
  readonly tree: Tree;
  followUp(node: PhpNode, severity: Severity, message: string): void;
  /** Counts one rewritten place. The edit itself goes to `node.file.edits`. */
  rewrote(node: PhpNode): void;
}

export const definePhpRule = (rule: PhpRule): PhpRule => rule;

export interface PhpRewrite {
  readonly files: Map<string, string>;
  readonly rewrites: Map<string, number>;
  readonly findings: Finding[];
}

interface Place {
  readonly rule: string;
  readonly node: PhpNode;
}

interface Note extends Place {
  readonly severity: Severity;
  readonly message: string;
}

/** Runs the rules and applies their edits. A file that cannot be read or rewritten gets a blocker under `unreadable`. */
export async function rewritePhp(
  project: PhpProject,
  tree: Tree,
  rules: readonly PhpRule[],
  unreadable: string,
): Promise<PhpRewrite> {
  const { notes, rewritten } = runRules(project, tree, rules);
  const result: PhpRewrite = { files: new Map(), rewrites: new Map(), findings: [] };
  for (const file of project.files) {
    const edits = rewritten.filter(({ node }) => node.file === file);
    const outcome = edits.length > 0 ? await render(file, tree) : undefined;
    const rendered = typeof outcome === 'object' ? outcome : undefined;
    for (const note of notes.filter(({ node }) => node.file === file)) result.findings.push(findingOf(note, rendered));
    for (const { rule, node } of edits) {
      if (rendered) result.rewrites.set(rule, (result.rewrites.get(rule) ?? 0) + 1);
      else {
        const message = `This needs the change that \`sdkshift explain ${rule}\` shows, but the file ${outcome}, so it was left alone. Make the change by hand, or in what the file is made from.`;
        result.findings.push(findingOf({ rule: unreadable, node, severity: 'blocker', message }));
      }
    }
    if (rendered) result.files.set(file.path, rendered.text);
  }
  return result;
}

/** Runs the rules for their follow-ups alone, with the lines of the files as they are. */
export function reviewPhp(project: PhpProject, tree: Tree, rules: readonly PhpRule[]): Finding[] {
  return runRules(project, tree, rules).notes.map((note) => findingOf(note));
}

function runRules(project: PhpProject, tree: Tree, rules: readonly PhpRule[]): { notes: Note[]; rewritten: Place[] } {
  const notes: Note[] = [];
  const rewritten: Place[] = [];
  for (const { id: rule, once, run } of rules) {
    run(project, {
      tree,
      followUp(node, severity, message) {
        const repeats = (note: Note): boolean =>
          note.rule === rule && note.message === message && (once || note.node === node);
        if (!notes.some(repeats)) notes.push({ rule, node, severity, message });
      },
      rewrote(node) {
        if (!rewritten.some((place) => place.node === node)) rewritten.push({ rule, node });
      },
    });
  }
  return { notes, rewritten };
}

/** The new text, or why there is none, to complete "the file …". */
async function render(file: PhpFile, tree: Tree): Promise<Rendered | string> {
  const locked = tree.locked(file.path);
  if (locked) return `is ${locked}`;
  try {
    removeOrphanedImports(file);
    const rendered = file.edits.render();
    if ((await loadPhpParser())(file.path, rendered.text).errorAt === undefined) return rendered;
  } catch (error) {
    if (!(error instanceof EditConflict)) throw error;
  }
  return 'could not be rewritten safely';
}

function findingOf({ rule, node, severity, message }: Note, rendered?: Rendered): Finding {
  const line = rendered?.lineOf(node.start) ?? lineAt(node.file.text, node.start);
  return { rule, severity, file: node.file.path, line, message };
}
