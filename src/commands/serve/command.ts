import type { CliCommand } from '../help.js';

export function registerServe(program: CliCommand): void {
  program
    .command('serve')
    .description('run the GitHub App: webhooks at /api/github/webhooks, and a scheduled sweep')
    .option('--env <file>', 'read variables that are not set from this file')
    .helpSection('Environment', [
      ['APP_ID, PRIVATE_KEY', "The app's id and PEM key (or PRIVATE_KEY_PATH)"],
      ['WEBHOOK_SECRET', 'The secret that GitHub signs webhooks with'],
      ['HOST, PORT', 'Where to listen (default: 127.0.0.1 and 3000)'],
      ['DATABASE_URL', 'PostgreSQL, to share the work between several machines'],
      ['SWEEP_CRON', 'When to check every repository, in UTC (default: "17 3 * * *")'],
      ['GITHUB_API_URL', 'For GitHub Enterprise Server'],
      ['LOG_LEVEL', 'debug, info (default), warn or error'],
    ])
    .action(async (flags: { env?: string }) => (await import('./action.js')).serve(flags.env));
}
