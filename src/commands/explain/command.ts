import type { Command } from 'commander';
import { examples } from '../help.js';

export function registerExplain(program: Command): void {
  program
    .command('explain')
    .description('say why a rule exists, with code before and after')
    .argument('[rule]', "a rule's id; a migration's id lists its rules")
    .addHelpText(
      'after',
      examples(
        ['sdkshift explain', 'List the migrations'],
        ['sdkshift explain mcp-v2', 'List the rules of one'],
        ['sdkshift explain mcp-v2/oauth-issuer-binding', 'Explain one rule'],
      ),
    )
    .action(async (rule: string | undefined) => (await import('./action.js')).explain(rule));
}
