import type { Tree } from '../../transforms/kit/migration.js';
import { mask } from '../packages/mask.js';
import { readOperatorSettings } from '../packages/npm/install/operator-settings.js';
import { privateOf } from '../packages/npm/install/private-settings.js';

const NAMING_FILE =
  /(?:^|\/)(?:package\.json|[\w-]*(?:lock|shrinkwrap|workspace)\.(?:json|yaml)|\w+\.lockb?|\.npmrc|\.yarnrc.*|bunfig\.toml)$/;

/** For what checks quote of scripts, servers and compilers, which see packages from the operator's registries. */
export function withoutPrivate(...trees: readonly Tree[]): (text: string) => string {
  const own = privateOf(readOperatorSettings());
  let named: string | undefined;
  const textsOf = (tree: Tree): (string | undefined)[] =>
    tree.paths.filter((path) => NAMING_FILE.test(path)).map((path) => tree.read(path));
  const namedText = (): string => {
    named ??= trees.flatMap(textsOf).join('\n');
    return named;
  };
  return (text) => mask(text, own, namedText);
}
