import { lineAt } from '../../kit/edits.js';
import { definePhpRule } from '../../kit/php/rule.js';
import { NAMES_THE_SDK } from '../sdk.js';

export const unreadableFile = definePhpRule({
  id: 'mcp-php-v2/unreadable-file',
  title: 'A file could not be checked or rewritten',
  why: 'A file that does not parse is left as it is, and no rule has looked at it. So is one that needs a rewrite and is generated, vendored or not UTF-8.',
  before: 'function broken( {',
  after: 'function mended() {}',
  runOnResult({ files, tree }, { unwritten }, context) {
    for (const { path, text, errorAt } of files) {
      if (errorAt === undefined || !NAMES_THE_SDK.test(text)) continue;
      const message =
        'This file could not be parsed, so it was neither checked nor rewritten. Mend it and run the migration again, or check its use of the SDK by hand.';
      context.report({ path, line: lineAt(text, errorAt) }, 'blocker', message);
    }
    for (const { path, missed } of unwritten) {
      const why = tree.locked(path) ? `is ${tree.locked(path)}` : 'could not be rewritten safely';
      for (const { rule, line } of missed) {
        const message = `This needs the change that \`sdkshift explain ${rule}\` shows, but the file ${why}, so it was left alone. Make the change by hand, or in what the file is made from.`;
        context.report({ path, line }, 'blocker', message);
      }
    }
  },
});
