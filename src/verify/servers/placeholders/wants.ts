import type { Tree } from '../../../../transforms/kit/migration.js';
import { objectAt, readJsonOrYaml } from '../../../packages/json.js';
import { ancestors, relativeTo, SCRIPT } from '../../../packages/paths.js';
import type { Member } from '../../affected-projects.js';
import { NOT_THE_PRODUCT } from '../find.js';
import { type Documented, documentedIn } from './from-documents.js';
import { variablesInSource } from './from-source.js';
import { merged } from './hint.js';
import { isReserved } from './values.js';

const TOOLING = /^(?:scripts|examples?|docs)\/|\.config\.\w+$/;
/** Each may become a variable of the sandbox's command line. */
const MOST_VARIABLES = 200;

/** What a package's code and documents say that its server takes. */
export function wantsOf(tree: Tree, { dir, files, manifest, name = '' }: Member): Documented {
  const programs = [name, ...Object.keys(objectAt(readJsonOrYaml(tree, manifest), 'bin'))].filter(Boolean);
  const documents = ancestors(dir).map((at) => documentedIn(tree, at, programs));
  const inSource = files
    .filter((path) => SCRIPT.test(path) && !tree.locked(path))
    .filter((path) => [NOT_THE_PRODUCT, TOOLING].every((other) => !other.test(relativeTo(dir, path))))
    .flatMap((path) => variablesInSource(tree.read(path) ?? ''));
  return {
    variables: merged([...inSource, ...documents.flatMap(({ variables }) => variables)])
      .filter((variable) => !isReserved(variable.name))
      .slice(0, MOST_VARIABLES),
    commands: documents.flatMap(({ commands }) => commands),
  };
}
