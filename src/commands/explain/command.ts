import { SAMPLE } from '../../../transforms/command-line.js';
import type { CliCommand } from '../help.js';

export function registerExplain(program: CliCommand): void {
  program
    .command('explain')
    .description('say why a rule exists, with code before and after')
    .argument('[rule]', "a rule's id; a migration's id lists its rules")
    .examples(
      ['sdkshift explain', 'List the migrations'],
      [`sdkshift explain ${SAMPLE.migration}`, 'List the rules of one'],
      [`sdkshift explain ${SAMPLE.rule}`, 'Explain one rule'],
    )
    .action(async (rule: string | undefined) => (await import('./action.js')).explain(rule));
}
