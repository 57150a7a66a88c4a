import { lineAt } from '../kit/edits.js';
import type {
  Dependency,
  Finding,
  MigrationInput,
  MigrationOutput,
  Package,
  RuleInfo,
  Transform,
} from '../kit/migration.js';
import { isPhp, loadPhpProject, type PhpProject } from '../kit/php/project.js';
import { reviewPhp, rewritePhp } from '../kit/php/rule.js';
import { lastingRules, rules } from './rules/index.js';
import { library, NAMES_THE_SDK, PACKAGE, TARGET_RANGE } from './sdk.js';

const unreadableFile: RuleInfo = {
  id: 'mcp-php-v2/unreadable-file',
  title: 'A file could not be checked or rewritten',
  why: 'A file that does not parse is left as it is, and no rule has looked at it. So is one that needs a rewrite and is generated, vendored or not UTF-8.',
  before: 'function broken( {',
  after: 'function mended() {}',
};

export const transform: Transform = { rules: [...rules, unreadableFile], migrate, review };

async function migrate(input: MigrationInput): Promise<MigrationOutput> {
  const requirements = input.packages.flatMap((pkg) =>
    sdkOf(pkg).map((dependency) => ({ manifest: pkg.manifest, ...dependency })),
  );
  const project = await projectOf(input, isOld);
  const { files, rewrites, findings } = await rewritePhp(project, input.tree, rules, unreadableFile.id);
  // A branch such as `dev-main` may be locked at either major. No rewrite is safe there, but its next update brings v2.
  const unsure = await projectOf(input, ({ version }) => version === undefined);
  return {
    files,
    rewrites,
    dependencies: requirements
      .filter(isOld)
      .map(({ manifest, section, name }) => ({ manifest, section, name, range: TARGET_RANGE })),
    findings: [...findings, ...unparsed(project), ...reviewPhp(unsure, input.tree, lastingRules)],
  };
}

async function review(input: MigrationInput): Promise<Finding[]> {
  const project = await projectOf(input, (dependency) => dependency.version !== undefined && !isOld(dependency));
  return reviewPhp(project, input.tree, lastingRules);
}

const sdkOf = (pkg: Package): Dependency[] => pkg.dependencies.filter(({ name }) => name === PACKAGE);

const isOld = ({ version }: Dependency): boolean => Number.parseInt(version ?? '', 10) < 2;

/** A file belongs to the nearest package above it that requires the SDK: modules share their application's autoloader. */
function projectOf({ tree, packages }: MigrationInput, wanted: (sdk: Dependency) => boolean): Promise<PhpProject> {
  const users = packages.filter((pkg) => sdkOf(pkg).length > 0).sort((a, b) => b.dir.length - a.dir.length);
  const paths = tree.paths.filter((path) => {
    const owner = users.find(({ dir }) => dir === '' || path.startsWith(`${dir}/`));
    return owner !== undefined && sdkOf(owner).some(wanted) && isPhp(tree, path);
  });
  return loadPhpProject(
    tree,
    paths,
    new RegExp(`${NAMES_THE_SDK.source}|x-mcp-header|Critical MCP error`, 'i'),
    library,
  );
}

function unparsed({ files }: PhpProject): Finding[] {
  const message =
    'This file could not be parsed, so it was neither checked nor rewritten. Mend it and run the migration again, or check its use of the SDK by hand.';
  return files.flatMap(({ path, text, errorAt }): Finding[] =>
    errorAt !== undefined && NAMES_THE_SDK.test(text)
      ? [{ rule: unreadableFile.id, severity: 'blocker', file: path, line: lineAt(text, errorAt), message }]
      : [],
  );
}
