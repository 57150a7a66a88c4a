import semver from 'semver';
import type { Tree } from '../../../transforms/kit/migration.js';
import { readJsonOrYaml, stringsAt } from '../../packages/json.js';
import { ancestors, dirOf, fileIn, isInside, SCRIPT } from '../../packages/paths.js';

/** A program that rewrites files in place. */
export interface Formatter {
  readonly title: string;
  readonly package: string;
  readonly program: string;
  readonly configFile: RegExp;
  /** The key under which `package.json` can hold its config. */
  readonly configKey?: string;
  readonly files: RegExp;
  /** `paths` are quoted. It exits with 0 unless the program itself failed. */
  commandLine(paths: string, version: string | undefined): string;
}

/** A linter exits with 1 when it has findings that it cannot fix. */
const DESPITE_FINDINGS = '; [ $? -le 1 ]';

/** In the order in which they run: layout comes last, since a fix can spoil it. */
export const formatters: readonly Formatter[] = [
  {
    title: 'Knip',
    package: 'knip',
    program: 'knip',
    configFile: /^(?:\.?knip\.jsonc?|knip(?:\.config)?\.[jt]s)$/,
    configKey: 'knip',
    files: SCRIPT,
    // It takes no paths, so what it does to other files is undone. Knip 5 does not split a list of types at commas.
    commandLine: (paths) =>
      `knip --fix --fix-type exports --fix-type types --no-exit-code && set -- ${paths} && ` +
      'for path; do shift; set -- "$@" ":(exclude,literal)$path"; done && git checkout -q -- :/ "$@"',
  },
  {
    title: 'ESLint',
    package: 'eslint',
    program: 'eslint',
    configFile: /^(?:eslint\.config\.[cm]?[jt]s|\.eslintrc(?:\.\w+)?)$/,
    configKey: 'eslintConfig',
    files: SCRIPT,
    // ESLint 9 reads an `.eslintrc` only when it is told to, as `next lint` does.
    commandLine: (paths) =>
      `eslint --fix ${paths}${DESPITE_FINDINGS} || { ESLINT_USE_FLAT_CONFIG=false eslint --fix ${paths}${DESPITE_FINDINGS}; }`,
  },
  {
    title: 'Biome',
    package: '@biomejs/biome',
    program: 'biome',
    configFile: /^\.?biome\.jsonc?$/,
    files: /\.(?:[cm]?[jt]sx?|json)$/,
    commandLine(paths, version) {
      const flag = version && semver.valid(version) && semver.lt(version, '1.8.0') ? '--apply' : '--write';
      return `biome check ${flag} --no-errors-on-unmatched ${paths}${DESPITE_FINDINGS}`;
    },
  },
  {
    title: 'Prettier',
    package: 'prettier',
    program: 'prettier',
    configFile: /^(?:\.prettierrc(?:\.\w+)?|prettier\.config\.[cm]?[jt]s)$/,
    configKey: 'prettier',
    files: /\.(?:[cm]?[jt]sx?|json|ya?ml|md)$/,
    commandLine: (paths) => `prettier --write ${paths}`,
  },
  {
    title: 'Oxfmt',
    package: 'oxfmt',
    program: 'oxfmt',
    configFile: /^(?:\.oxfmtrc\.jsonc?|oxfmt\.config\.[cm]?[jt]s)$/,
    files: /\.(?:[cm]?[jt]sx?|json|ya?ml|md)$/,
    commandLine: (paths) => `oxfmt --no-error-on-unmatched-pattern ${paths}`,
  },
];

/** The folder that the owner runs it in for this file: the nearest with its config, else with a script that calls it. */
export function folderFinder(
  tree: Tree,
  formatter: Formatter,
  projectDir: string,
): (path: string) => string | undefined {
  const { configFile, configKey, program } = formatter;
  const configured = new Set(tree.paths.filter((path) => configFile.test(path.replace(/.*\//, ''))).map(dirOf));
  const manifest = (dir: string) => readJsonOrYaml(tree, fileIn(dir, 'package.json'));
  const hasConfig = (dir: string): boolean =>
    configured.has(dir) || (configKey !== undefined && configKey in manifest(dir));
  const callsIt = (dir: string): boolean =>
    Object.values(stringsAt(manifest(dir), 'scripts')).some((script) => script.split(/[\s"']+/).includes(program));
  return (path) => {
    const above = ancestors(dirOf(path));
    const dir = above.find(hasConfig) ?? above.find(callsIt);
    // From above the project, its programs would not be found.
    return dir === undefined || isInside(dir, projectDir) ? dir : projectDir;
  };
}
