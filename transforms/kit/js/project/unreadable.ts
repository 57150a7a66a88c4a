import type { Rule } from '../rule.js';

/** What each migration's `unreadable-file` rule has in common with the others'. */
export const unreadableFiles = {
  title: 'A file could not be rewritten',
  why: 'A file that does not parse, or whose rewrite would not, is left as it is. The old SDK stays installed while the file imports it.',
  before: 'export function broken( {',
  after: 'export function mended() {}',
  runOnResult(project, { unwritten }, context) {
    for (const [path, { line, reason }] of project.unparsed) {
      const message = `This file does not parse, so it was left alone: ${reason}. Mend it and run the migration again.`;
      context.report({ path, line }, 'blocker', message);
    }
    const message =
      'The code here could not be rewritten safely, so the whole file was left alone. Migrate it by hand.';
    for (const at of unwritten) context.report(at, 'blocker', message);
  },
} satisfies Omit<Rule, 'id'>;
