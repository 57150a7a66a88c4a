import { Project } from '../kit/js/project/project.js';
import { isScript } from '../kit/js/syntax/parse.js';
import type { Dependency, MigrationInput } from '../kit/migration.js';
import type { Purpose } from '../kit/runner.js';
import { isOutdated } from './dependencies.js';
import { a2aLibrary } from './model/library.js';
import { BOUNDARY_HEADER, SDK } from './targets.js';

/** A string that starts with the SDK's name. */
const NAMES_SDK = /['"`]@a2a-js\/sdk[\w/.-]*['"`]/;
/** The marks of an executor, which in plain JavaScript needs no import. */
const IS_EXECUTOR = /^(?=[\s\S]*\bcancelTask\b)(?=[\s\S]*\.publish\()/;

/**
 * Opens the files that are on one side of the migration. The others are done, or not yet begun. A `shallow` project
 * has only the files that name the SDK.
 */
export function open(input: MigrationInput, purpose: Purpose, shallow: boolean): Project | undefined {
  const { tree, packages } = input;
  const side = purpose === 'migrate' ? 'outdated' : 'moved';
  const sideOfSdk = (sdk: Dependency): typeof side => (isOutdated(sdk) ? 'outdated' : 'moved');
  const sdks = packages.flatMap(({ dependencies }) => dependencies).filter(({ name }) => name === SDK);
  if (!sdks.map(sideOfSdk).includes(side)) return undefined;

  // Behind a boundary, an executor keeps its 0.3 values.
  const boundary = tree.paths.filter((path) => isScript(path) && tree.read(path)?.includes(BOUNDARY_HEADER));
  const hasBoundary = boundary.length > 0;
  const marks = shallow || hasBoundary ? NAMES_SDK.source : `${NAMES_SDK.source}|${IS_EXECUTOR.source}`;
  const project = new Project(input, purpose, {
    mentions: new RegExp(hasBoundary ? `^(?![^]*${BOUNDARY_HEADER})[^]*?${marks}` : marks),
    library: a2aLibrary,
    declarations: { [SDK]: 'a2a-sdk-v0' },
    shallow,
  });
  const sideOf = (path: string): typeof side | undefined => {
    const dependency = project.dependencyOf(path, SDK);
    return dependency && sideOfSdk(dependency);
  };
  // A file with no declaration above it is on the side of the SDK users that it is linked to.
  const linked = project.graph.linkedTo([...project.mentioning].filter((path) => sideOf(path) === side));
  for (const path of tree.paths) {
    const own = sideOf(path) ?? (linked.has(path) || !isScript(path) ? side : undefined);
    if (own !== side) project.held.add(path);
  }
  for (const path of project.graph.linkedTo(boundary)) if (!project.mentioning.has(path)) project.held.add(path);
  return project;
}
