import type { Dependency, MigrationInput, Package } from '../kit/migration.js';
import { isPhp, loadPhpProject, type PhpProject } from '../kit/php/project.js';
import { defineTransform, reviewProject } from '../kit/runner.js';
import { rules } from './rules/index.js';
import { library, NAMES_THE_SDK, PACKAGE, TARGET_RANGE } from './sdk.js';

export const transform = defineTransform({
  rules,
  open: (input, purpose) => projectOf(input, purpose === 'migrate' ? isOld : hasMoved),
  async conclude(_, { findings }, input) {
    // A branch such as `dev-main` may be locked at either major. No rewrite is safe there, but its next update brings v2.
    const unsure = await projectOf(input, ({ version }) => version === undefined);
    return {
      dependencies: input.packages.flatMap((pkg) =>
        sdkOf(pkg)
          .filter(isOld)
          .map(({ section, name }) => ({ manifest: pkg.manifest, section, name, range: TARGET_RANGE })),
      ),
      findings: [...findings, ...reviewProject(unsure, rules)],
    };
  },
});

const sdkOf = (pkg: Package): Dependency[] => pkg.dependencies.filter(({ name }) => name === PACKAGE);

const isOld = ({ version }: Dependency): boolean => Number.parseInt(version ?? '', 10) < 2;

const hasMoved = (sdk: Dependency): boolean => sdk.version !== undefined && !isOld(sdk);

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
