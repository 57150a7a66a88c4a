import { posix } from 'node:path';
import { ASSIGNMENT, type Command, commandOf } from './shell.js';

/** In the order in which they run. */
export const KINDS = ['build', 'types', 'lint', 'format', 'test'] as const;
export type Kind = (typeof KINDS)[number];

/** A command without what merely launches it, such as `cross-env A=b npx`. */
export interface Program {
  readonly name: string;
  readonly args: readonly string[];
  /** Where its name stands among the command's words. */
  readonly index: number;
}

export type Hazard = 'watches files' | 'starts a server' | 'publishes or deploys';

const LAUNCHER = /^(?:cross-env|env|npx|pnpx|bunx|c8|nyc|shx|time|corepack)$/;
export const MANAGER = /^(?:npm|pnpm|yarn|bun)$/;
const BUNDLER = /^(?:tsup|tsdown|esbuild|rollup|webpack|unbuild|babel|swc|ncc)$/;
const COMPILER = /^(?:tsc|tsgo|vue-tsc)$/;
const TEST_RUNNER = /^(?:vitest|jest|_?mocha|ava|tap|uvu|jasmine)$/;
const LINTER = /^(?:eslint|oxlint|xo|standard|ts-standard|knip|publint)$/;
const NO_OP = /^(?:echo|printf|exit|true|false|:)$/;
const FILE_COMMAND = /^(?:rm|rimraf|del|mkdir|cp|mv|chmod|touch|cat|ls|test|\[)$/;

export function programOf({ words }: Command): Program {
  const isLaunching = (word: string, index: number): boolean =>
    ASSIGNMENT.test(word) ||
    word.startsWith('-') ||
    LAUNCHER.test(word) ||
    (MANAGER.test(word) && /^(?:exec|dlx|x)$/.test(words[index + 1] ?? '')) ||
    (MANAGER.test(words[index - 1] ?? '') && /^(?:exec|dlx|x)$/.test(word)) ||
    (word === 'node' && words.some((other) => other.includes('node_modules/') && !other.startsWith('-')));
  const index = words.findIndex((word, at) => !isLaunching(word, at));
  const name = posix.basename(words[index] ?? '').replace(/@.*|\.[cm]?js$/, '');
  return { name, args: words.slice(index + 1), index };
}

/** The kind of gate that a well-known tool is. */
export function kindOfProgram({ name, args }: Program): Kind | undefined {
  if (COMPILER.test(name)) return args.some((arg) => /^--noemit$/i.test(arg)) ? 'types' : 'build';
  if (BUNDLER.test(name)) return 'build';
  if (LINTER.test(name) || (name === 'biome' && /^(?:check|lint|ci)$/.test(args[0] ?? ''))) return 'lint';
  if (name === 'next' && args[0] === 'lint') return 'lint';
  if (TEST_RUNNER.test(name) || (/^(?:node|tsx)$/.test(name) && args.includes('--test'))) return 'test';
  if (name === 'bun' && args[0] === 'test') return 'test';
  const checksFormat =
    (name === 'prettier' && args.some((arg) => /^(?:--check|-c|--list-different|-l)$/.test(arg))) ||
    name === 'oxfmt' ||
    (name === 'biome' && args[0] === 'format') ||
    (name === 'dprint' && args[0] === 'check');
  return checksFormat && !rewritesFiles({ name, args }) ? 'format' : undefined;
}

export function rewritesFiles({ name, args }: Pick<Program, 'name' | 'args'>): boolean {
  if (name === 'oxfmt') return !args.some((arg) => /^--(?:check|list-different)$/.test(arg));
  const flag = name === 'prettier' ? /^(?:--write|-w)$/ : /^--(?:fix|write|apply|apply-unsafe)$/;
  return args.some((arg) => flag.test(arg)) || (name === 'dprint' && args[0] === 'fmt');
}

/** Whether a script that does only this can tell nothing about the code. */
export function provesNothing(program: Program): boolean {
  return NO_OP.test(program.name) || (rewritesFiles(program) && !kindOfProgram(program));
}

/** Whether it needs the registry. The dependencies are installed by then, and an audit does not judge the code. */
export function usesRegistry({ name, args }: Program): boolean {
  return MANAGER.test(name) && /^(?:install|i|ci|audit|outdated)$/.test(args[0] ?? 'install');
}

export function hazardOfProgram(program: Program): Hazard | undefined {
  const { name, args } = program;
  if (NO_OP.test(name) || FILE_COMMAND.test(name)) return undefined;
  const takesFiles = kindOfProgram(program) !== undefined && name !== 'vitest' && name !== 'webpack';
  const [first = ''] = takesFiles ? [] : args.filter((arg) => !arg.startsWith('-'));
  // `node scripts/deploy.js` says as much as `wrangler deploy`.
  const targets = name === 'nx' ? args.flatMap((arg) => arg.split(/[=,:]/)) : [];
  const verbs = [name, posix.basename(first), ...targets];
  const says = (verb: RegExp): boolean => verbs.some((word) => verb.test(word));

  if (
    /^(?:semantic-release|standard-version|np|gh-pages|vercel|netlify|surge|codecov|coveralls|gh)$/.test(name) ||
    (MANAGER.test(name) && (first === 'version' || args.includes('publish'))) ||
    says(/^(?:publish|release|deploy|push)(?:$|[-.](?!.*\b(?:test|spec)\b))/)
  ) {
    return 'publishes or deploys';
  }
  const hasShortFlag = COMPILER.test(name) || BUNDLER.test(name) || /^(?:vitest|mocha|ava)$/.test(name);
  if (
    /^(?:nodemon|tsc-watch|chokidar|onchange|ts-node-dev|watchexec)$/.test(name) ||
    says(/^watch$/) ||
    args.some((arg) => /^--(?:watch(?:All)?(?:=true)?|ui)$/.test(arg) || (hasShortFlag && arg === '-w'))
  ) {
    return 'watches files';
  }
  const serves = /^(?:http-server|live-server|(?:.+-)?inspector|webpack-dev-server|pm2)$/.test(name);
  return serves || says(/^(?:serve|dev|start|preview)$/) || (name === 'vite' && first !== 'build')
    ? 'starts a server'
    : undefined;
}

/** What a script's name admits to, for one whose command is a file that says nothing: `start: node index.js`. */
export function hazardOfName(name: string): Hazard | undefined {
  if (/^(?:publish|release|deploy)\b/.test(name)) return 'publishes or deploys';
  if (/(?<!no-)\bwatch\b/.test(name)) return 'watches files';
  return /^(?:start|dev|serve|preview)$/.test(name) ? 'starts a server' : undefined;
}

/** A well-known tool's command as it can run with no network, and with all its findings in its output. */
export function runnable(command: Command): Command {
  const program = programOf(command);
  if (!kindOfProgram(program)) return command;
  const { name, args, index } = program;
  const launchers = command.words.slice(0, index);
  const from = launchers.findIndex((word) => /^(?:npx|pnpx|bunx)$/.test(word) || MANAGER.test(word));
  const local = [...command.written.slice(0, from), name, ...command.written.slice(index + 1)];
  const written = from === -1 ? command.written : local;
  // Biome prints 20 findings at most, and so old ones would hide new ones.
  const isCapped = name === 'biome' && !args.some((arg) => arg.startsWith('--max-diagnostics'));
  return commandOf(isCapped ? [...written, '--max-diagnostics=1000'] : written);
}
