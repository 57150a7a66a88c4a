import { lineAt } from '../kit/edits.js';
import type { Project } from '../kit/js/project/project.js';
import { lazily, remembered } from '../kit/lazily.js';
import type { Finding, MigrationInput, MigrationOutput, Transform, Tree } from '../kit/migration.js';
import { defineTransform, OTHER_RULES, type Purpose } from '../kit/runner.js';
import { dependencyChanges } from './dependencies.js';
import { obstaclesIn } from './finders/obstacles.js';
import { helperFiles } from './helpers/modules.js';
import { isModulePackage } from './model/package-config.js';
import { findSdkLiterals } from './model/sdk-inputs.js';
import { open } from './open.js';
import { rules } from './rules/index.js';
import { SERVER } from './targets.js';
import { a2aWire } from './wire.js';

const NATIVE = 'a2a-v1/native';
const ONLY_BOUNDARY = /\/(boundary|module-mock|new-peers|persisted-tasks|task-store-list)$/;
const EITHER_PLAN = /\/(jest-config|node-version|peer-range|unreadable-file)$/;

const BOUNDARY_NOTE =
  'The `a2a-compat` folder gives your code the 0.3 names, values and behaviour on top of SDK 1.x, and converts for peers on protocol 1.0. To move to 1.x values later, import from `@a2a-js/sdk` again, fix what the compiler then reports, and delete the folder.';
const COMPAT_NOTE =
  'Peers on protocol 0.3 still work, through the compatibility layer. Once they have all moved, delete each `legacyCompat` option, and `0.3` from `createInterfaces`.';
const NO_COMPAT_NOTE =
  '`a2aLegacyCompat` is off: peers on protocol 0.3 can no longer call this code or be called by it.';

const ERROR_CODES_NOTE =
  "Loaded as CommonJS, 0.3 sent every error of the request handler as -32603. Callers now get the error's own code, such as -32001 for an unknown task.";

const errorCodesNote = ({ moving }: Project): string[] =>
  moving.some((file) => file.text.includes(`${SERVER}/express`) && !isModulePackage(file)) ? [ERROR_CODES_NOTE] : [];

const unheld = (project: Project, findings: readonly Finding[]): Finding[] =>
  findings.filter(({ file }) => !project.held.has(file));

const boundary = defineTransform({
  rules: rules.filter(({ id }) => ONLY_BOUNDARY.test(id) || EITHER_PLAN.test(id)),
  open: (input, purpose) => open(input, purpose, true),
  conclude: (project, { files, rewrites, findings }) => ({
    dependencies: dependencyChanges(project, files),
    findings: unheld(project, findings),
    notes: [
      ...(rewrites.has('a2a-v1/boundary') ? [BOUNDARY_NOTE] : []),
      ...(project.settings.a2aLegacyCompat ? [] : [NO_COMPAT_NOTE]),
      ...errorCodesNote(project),
    ],
  }),
});

const boundaryResults = lazily((_: Tree) => new Map<string, Promise<MigrationOutput>>());

/** Both plans may end in this, so it is worked out once. */
function atBoundary(input: MigrationInput): Promise<MigrationOutput> {
  const key = JSON.stringify([input.settings, input.lookAhead]);
  return remembered(boundaryResults(input.tree), key, () => boundary.migrate({ ...input, plan: 'boundary' }));
}

function openWithValues(input: MigrationInput, purpose: Purpose): Project | undefined {
  const project = open(input, purpose, false);
  if (project) findSdkLiterals(project);
  return project;
}

/** Whatever a rewrite leaves to a person means that the plan does not fit. */
const asNativeBlocker = (finding: Finding): Finding =>
  EITHER_PLAN.test(finding.rule) ? finding : { ...finding, rule: NATIVE, severity: 'blocker' };

const native = defineTransform({
  rules: rules.filter(({ id }) => !ONLY_BOUNDARY.test(id)),
  // `imports` settles local names. Of two wraps of one expression the earlier goes outside, and names are imported in
  // the order in which they are asked for. A use of a field goes to the first rule that handles it.
  order: [
    ...['imports', 'streams', 'enums', 'enum-as-text', 'parts', 'kinds', 'part-reads', 'required-fields'],
    ...['absent-values', 'present-fields', 'send-configuration', 'agent-card', 'publish', 'legacy-compat'],
    OTHER_RULES,
    // These report what no rule has handled, or ask whether a file was edited.
    ...['native', 'jest-config'],
  ],
  open: openWithValues,
  conclude(project, result) {
    const files = new Map([...result.files, ...helperFiles(project, result.files)]);
    return {
      files,
      dependencies: dependencyChanges(project, files),
      findings: unheld(project, result.findings).map(asNativeBlocker),
      notes: [project.settings.a2aLegacyCompat ? COMPAT_NOTE : NO_COMPAT_NOTE, ...errorCodesNote(project)],
    };
  },
});

/** What the imports alone show, which spares most repositories the analysis of values. */
function obstaclesAtFirstSight(input: MigrationInput): Finding[] {
  const project = open(input, 'migrate', true);
  return (project ? obstaclesIn(project) : []).map(({ path, offset, message }) => ({
    rule: NATIVE,
    severity: 'blocker',
    file: path,
    line: lineAt(input.tree.read(path) ?? '', offset),
    message,
  }));
}

/**
 * Under `auto`, half a rewrite must never win by having few follow-ups. So a native plan that has blockers gives the
 * boundary's result with those added, which always leaves more than the boundary alone.
 */
async function nativeOrWorse(input: MigrationInput): Promise<MigrationOutput> {
  const obstacles = obstaclesAtFirstSight(input);
  const rewritten = obstacles.length > 0 ? undefined : await native.migrate(input);
  const blockers = rewritten?.findings.filter(({ severity }) => severity === 'blocker') ?? obstacles;
  if (rewritten && blockers.length === 0) return rewritten;
  const adapted = await atBoundary(input);
  return { ...adapted, findings: [...adapted.findings, ...blockers] };
}

export const transform: Transform = {
  rules,
  wire: a2aWire,
  migrate(input) {
    const { plan = input.settings.a2aStyle, settings } = input;
    if (plan === 'boundary') return atBoundary(input);
    return settings.a2aStyle === 'auto' ? nativeOrWorse(input) : native.migrate(input);
  },
  review: native.review,
};
