import semver from 'semver';
import type {
  Dependency,
  DependencyChange,
  Finding,
  Migration,
  MigrationOutput,
  Package,
  Tree,
} from '../../transforms/kit/migration.js';
import { isOldSdk } from '../packages/manifests.js';
import { asCode, lineOf } from '../report/plain-text.js';
import type { LibraryUse } from './options.js';

// The organisation's own packages that bring the old SDK along. They move in the same change as their users' code.

export const LIBRARY_RULE = {
  id: 'own-library',
  title: "One of the organisation's libraries moves too",
  why: 'A package of the same organisation brought the old SDK along, and has a release on the new one. `run --org` and `serve` raise it in the same pull request as the code that uses it. What else that release changes, only its changelog tells.',
  before: '"@acme/kit": "^1.4.0"',
  after: '"@acme/kit": "^2.0.0"',
};

/** Those of `uses` whose dependency is still there, at a version below its release. */
export function libraryUsesIn(packages: readonly Package[], uses: readonly LibraryUse[]): LibraryUse[] {
  return uses.filter((use) =>
    entriesOf(packages, use).some(({ version }) => !use.release || !version || semver.lt(version, use.release.version)),
  );
}

/** For a clone, which has no inventory: `raised` are `name@version`, as a report lists them. */
export function librariesNamed(
  raised: readonly string[],
  packages: readonly Package[],
  { id }: Migration,
): LibraryUse[] {
  const uses = raised.flatMap((each) => {
    const [name, version] = [each.slice(0, each.lastIndexOf('@')), each.slice(each.lastIndexOf('@') + 1)];
    const release = { version, peers: {}, requires: [], skipsMajor: false };
    return packages.map(({ manifest }) => ({ migration: id, manifest, name, release }));
  });
  return libraryUsesIn(packages, uses);
}

/** The packages as rules should see them: with each library at its release, or else as needing the old SDK. */
export function withLibraries(
  packages: readonly Package[],
  uses: readonly LibraryUse[],
  { detects }: Migration,
): Package[] {
  return packages.map((member) => {
    const asSeen = (dependency: Dependency): Dependency => {
      const use = uses.find(({ manifest, name }) => manifest === member.manifest && name === dependency.name);
      if (!use) return dependency;
      const { version, peers, requires, provides } = use.release ?? {};
      if (version) return { ...dependency, version, peers, requires, provides };
      return { ...dependency, requires: [...(dependency.requires ?? []), detects.name] };
    };
    return { ...member, dependencies: member.dependencies.map(asSeen) };
  });
}

/** Adds the raises, except in a package whose own code cannot move at all. */
export function withRaises(
  output: MigrationOutput,
  uses: readonly LibraryUse[],
  { migration, packages, tree }: { migration: Migration; packages: readonly Package[]; tree: Tree },
): MigrationOutput {
  const sdk = migration.detects.name;
  const dependencies: DependencyChange[] = [];
  const findings: Finding[] = [];
  for (const use of uses) {
    const { manifest, name, release } = use;
    const changes = output.dependencies.filter((change) => change.manifest === manifest);
    const hasOldSdk = entriesOf(packages, { manifest, name: sdk }).some((each) => isOldSdk(each, migration) !== false);
    if (!release || (hasOldSdk && changes.length === 0)) continue;

    const entries = entriesOf(packages, use);
    dependencies.push(...entries.map(({ section }) => ({ manifest, section, name, range: `^${release.version}` })));
    const report = (severity: Finding['severity'], advice: string): void => {
      const message = `${asCode(name)} moves to ${release.version}, which is off the old SDK. ${advice}`;
      const line = lineOf(tree.read(manifest), `"${name}":`);
      findings.push({ rule: `${migration.id}/${LIBRARY_RULE.id}`, severity, file: manifest, line, message });
    };
    if (hasOldSdk && !changes.some((change) => change.name === sdk))
      report('check', `This package keeps \`${sdk}\`. Make sure that no object of that is handed to it.`);
    if (release.skipsMajor)
      report('check', 'That passes over another major version of it. Read its changelog for what else has changed.');
    else report('info', 'Its changelog says what else has changed.');
  }
  return {
    ...output,
    dependencies: [...output.dependencies, ...dependencies],
    findings: [...output.findings, ...findings],
  };
}

function entriesOf(packages: readonly Package[], use: Pick<LibraryUse, 'manifest' | 'name'>): Dependency[] {
  const member = packages.find(({ manifest }) => manifest === use.manifest);
  return member?.dependencies.filter(({ name }) => name === use.name) ?? [];
}
