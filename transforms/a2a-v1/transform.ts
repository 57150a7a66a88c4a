import { componentsAtRisk, isComponent } from '../kit/components.js';
import type { Finding, MigrationInput, Transform } from '../kit/migration.js';
import { isScript } from '../kit/parse.js';
import { Project } from '../kit/project.js';
import { applyEdits, reviewWith, runRules, tidyFindings } from '../kit/rule.js';
import { dependencyChanges, isOutdated, outdatedIn } from './dependencies.js';
import { helperFiles } from './helpers/helpers.js';
import { a2aLibrary } from './model/library.js';
import { REACT_TYPES } from './model/react.js';
import { claimLiterals } from './model/sinks.js';
import { oldShape } from './review.js';
import { rules, unreadable } from './rules/index.js';
import { adoptStoredTasks } from './rules/persisted-tasks.js';
import { SDK } from './targets.js';
import { a2aWire } from './wire.js';

/** A file that is linked to the SDK's users can hold one of its values only if it has one of these words. */
const WORDS =
  /\b(kind|parts?|role|state|artifacts?|messageId|taskId|contextId|userMessage|skills|tags|capabilities|blocking|final|publish|sendMessage\w*|(get|cancel)Task|\w*PushNotificationConfig\w*|security\w*|\w*[cC]ard|TaskState|A2A[A-Z]\w*|\w*(Request|Rpc|rest|Transport)Handler|(Client|\w+Transport)Factory\w*|(ServerCall|Request)Context|resubscribe\w*|\w*[sS]tore)\b|\.(text|data|file)\b/;

/** Words that hardly any code but A2A's has. */
const MARKS =
  /\bkind\s*(:|[=!]==?)\s*['"](text|file|data|message|task|status-update|artifact-update)['"]|\b(artifactId|defaultInputModes|securitySchemes|\w*PushNotificationConfig\w*)\b|\.status\??\.state\b|\.artifacts?\??\.|[cC]ard\??\.(url|skills|capabilities)\b|\bstate\W+input-required/;

/** The SDK's name, or the marks of an executor, which in plain JavaScript needs no import. */
const MENTIONS = /@a2a-js\/sdk\b|^(?=[\s\S]*\bcancelTask\b)(?=[\s\S]*\.publish\()/;

const COMPAT_NOTES = [
  'Peers on protocol 0.3 still work, through the compatibility layer. Once they have all moved, delete each `legacyCompat` option and each import from `@a2a-js/sdk/compat/v0_3`, except the one that converts stored tasks while old rows remain.',
];
const NO_COMPAT_NOTES = [
  '`a2aLegacyCompat` is off: peers on protocol 0.3 can no longer call this code or be called by it.',
];

/** Opens the files that are on one side of the migration. The others are done, or not yet begun. */
function open(input: MigrationInput, side: 'outdated' | 'moved'): Project {
  const project = new Project(input, {
    mentions: MENTIONS,
    words: WORDS,
    marks: MARKS,
    libraries: [a2aLibrary],
    declarations: { [SDK]: 'a2a-sdk-v0' },
    ambient: REACT_TYPES,
  });
  const sideOf = (path: string): typeof side | undefined => {
    const dependency = project.dependencyOf(path, SDK);
    return dependency && (isOutdated(dependency) ? 'outdated' : 'moved');
  };
  // A file with no declaration above it is on the side of the SDK users that it is linked to.
  const linked = project.graph.withImports(
    project.graph.withImporters([...project.mentioning].filter((path) => sideOf(path) === side)),
  );
  for (const path of project.tree.paths) {
    const own = sideOf(path) ?? (linked.has(path) || !isScript(path) ? side : undefined);
    if (own !== side) project.held.add(path);
  }
  claimLiterals(project);
  return project;
}

/** Files that import the SDK and that no rule could edit. */
function lockedFiles({ mentioning, held, tree }: Project): Finding[] {
  const components = tree.paths.filter((path) => isComponent(path) && tree.read(path)?.includes(SDK));
  return [...mentioning, ...components].flatMap((file) => {
    const reason = held.has(file) ? undefined : (tree.locked(file) ?? (isScript(file) ? undefined : 'a component'));
    const built = reason === 'generated' || reason === 'minified';
    const message = built
      ? `This ${reason} file holds SDK 0.3 and was not edited. Build it again after the migration.`
      : `This file uses the SDK and was not edited (${reason}). Migrate it by hand.`;
    return reason
      ? [{ rule: unreadable.id, severity: built ? 'check' : 'blocker', file, line: 1, message } as const]
      : [];
  });
}

export const transform: Transform = {
  rules: [...rules, oldShape],
  wire: a2aWire,

  async migrate(input) {
    if (outdatedIn(input).length === 0)
      return { files: new Map(), dependencies: [], rewrites: new Map(), findings: [] };
    const project = open(input, 'outdated');
    adoptStoredTasks(project);
    runRules(project, rules);
    const { files: edited, rewrites, findings } = applyEdits(project, unreadable);
    const files = new Map([...edited, ...helperFiles(project, edited)]);
    const found = [
      ...findings,
      ...project.findings,
      ...lockedFiles(project),
      ...componentsAtRisk(project, SDK, MARKS, unreadable.id),
    ].filter(({ file }) => !project.held.has(file));
    const usesCompat = [...files.values()].some((text) => /legacyCompat|ForLegacy|LegacyAware/.test(text));
    return {
      files,
      rewrites,
      dependencies: dependencyChanges(project, files),
      findings: tidyFindings(found, rules),
      notes: input.settings.a2aLegacyCompat ? (usesCompat ? COMPAT_NOTES : []) : NO_COMPAT_NOTES,
    };
  },

  async review(input) {
    const hasMoved = input.packages.some((member) =>
      member.dependencies.some((dependency) => dependency.name === SDK && !isOutdated(dependency)),
    );
    return hasMoved ? reviewWith(open(input, 'moved'), [oldShape]) : [];
  },
};
