import { Project } from '../kit/js/project/project.js';
import { isScript } from '../kit/js/syntax/parse.js';
import type { Dependency, MigrationInput } from '../kit/migration.js';
import { defineTransform, OTHER_RULES, type Purpose } from '../kit/runner.js';
import { dependencyChanges, isOutdated } from './dependencies.js';
import { markStoredTasks } from './finders/stored-tasks.js';
import { helperFiles } from './helpers/modules.js';
import { a2aLibrary } from './model/library.js';
import { REACT_TYPES } from './model/react.js';
import { findSdkLiterals } from './model/sdk-inputs.js';
import { rules } from './rules/index.js';
import { SDK } from './targets.js';
import { a2aWire } from './wire.js';

/** The SDK's name, or the marks of an executor, which in plain JavaScript needs no import. */
const MENTIONS = /@a2a-js\/sdk\b|^(?=[\s\S]*\bcancelTask\b)(?=[\s\S]*\.publish\()/;

const COMPAT_NOTES = [
  'Peers on protocol 0.3 still work, through the compatibility layer. Once they have all moved, delete each `legacyCompat` option and each import from `@a2a-js/sdk/compat/v0_3`, except the one that converts stored tasks while old rows remain.',
];
const NO_COMPAT_NOTES = [
  '`a2aLegacyCompat` is off: peers on protocol 0.3 can no longer call this code or be called by it.',
];

/** Opens the files that are on one side of the migration. The others are done, or not yet begun. */
function open(input: MigrationInput, purpose: Purpose): Project | undefined {
  const side = purpose === 'migrate' ? 'outdated' : 'moved';
  const sideOfSdk = (sdk: Dependency): typeof side => (isOutdated(sdk) ? 'outdated' : 'moved');
  const sdks = input.packages.flatMap(({ dependencies }) => dependencies).filter(({ name }) => name === SDK);
  if (!sdks.map(sideOfSdk).includes(side)) return undefined;

  const project = new Project(input, purpose, {
    mentions: MENTIONS,
    library: a2aLibrary,
    declarations: { [SDK]: 'a2a-sdk-v0' },
    ambient: REACT_TYPES,
  });
  const sideOf = (path: string): typeof side | undefined => {
    const dependency = project.dependencyOf(path, SDK);
    return dependency && sideOfSdk(dependency);
  };
  // A file with no declaration above it is on the side of the SDK users that it is linked to.
  const linked = project.graph.linkedTo([...project.mentioning].filter((path) => sideOf(path) === side));
  for (const path of project.tree.paths) {
    const own = sideOf(path) ?? (linked.has(path) || !isScript(path) ? side : undefined);
    if (own !== side) project.held.add(path);
  }
  findSdkLiterals(project);
  if (purpose === 'migrate') markStoredTasks(project);
  return project;
}

export const transform = defineTransform({
  rules,
  // `imports` settles local names. Of two wraps of one expression the earlier goes outside, and names are imported in
  // the order in which they are asked for. A use of a field goes to the first rule that handles it.
  order: [
    ...['imports', 'jsonrpc-types', 'types', 'client', 'sync-client', 'streams', 'enums', 'enum-as-text', 'parts'],
    ...['kinds', 'part-reads', 'destructuring', 'required-fields', 'final-flag', 'absent-values', 'present-fields'],
    ...['send-configuration', 'agent-card', 'security-schemes', 'push-config', 'publish', 'opening-task'],
    ...['express-app', 'legacy-compat', 'errors', 'error-data', 'call-context', 'task-store-list', 'persisted-tasks'],
    OTHER_RULES,
    // These report what no rule has handled, or ask whether a file was edited.
    ...['untyped-use', 'changed-field', 'jest-config'],
  ],
  wire: a2aWire,
  open,
  conclude(project, result) {
    const files = new Map([...result.files, ...helperFiles(project, result.files)]);
    const usesCompat = [...files.values()].some((text) => /legacyCompat|ForLegacy|LegacyAware/.test(text));
    const compatNotes = usesCompat ? COMPAT_NOTES : [];
    return {
      files,
      dependencies: dependencyChanges(project, files),
      findings: result.findings.filter(({ file }) => !project.held.has(file)),
      notes: project.settings.a2aLegacyCompat ? compatNotes : NO_COMPAT_NOTES,
    };
  },
});
