import { InvalidArgumentError } from 'commander';
import type { CliCommand } from '../help.js';
import { ownerName } from '../run/command.js';

export interface RegisterFlags {
  readonly url: string;
  readonly org?: string;
  readonly env: string;
  readonly port: number;
}

export function registerRegister(program: CliCommand): void {
  program
    .command('register')
    .description('create the GitHub App in your browser, and save its credentials')
    .requiredOption('--url <url>', 'where GitHub will reach `sdkshift serve`', webAddress)
    .option('--org <name>', 'the organisation to own it (default: you)', ownerName)
    .option('--env <file>', 'the new file for the credentials', 'sdkshift.env')
    .option('--port <n>', 'of the page that it serves on 127.0.0.1; 0 picks a free one', port, 0)
    .addHelpText('after', '\nFor GitHub Enterprise Server, set GITHUB_API_URL.')
    .examples([
      'sdkshift register --org acme --url https://sdkshift.example.com',
      'An app for the repositories of acme',
    ])
    .action(async (flags: RegisterFlags) => (await import('./action.js')).register(flags));
}

function webAddress(value: string): string {
  if (/^https?:\/\/[^?#@]+$/.test(value) && URL.canParse(value)) return value.replace(/\/+$/, '');
  throw new InvalidArgumentError('Give a plain URL, such as https://sdkshift.example.com.');
}

function port(value: string): number {
  if (/^\d+$/.test(value) && Number(value) <= 65_535) return Number(value);
  throw new InvalidArgumentError('Give a number from 0 to 65535.');
}
