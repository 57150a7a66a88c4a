import type { Tree } from '../../../../transforms/kit/migration.js';
import { objectAt, readJsonOrYaml, stringsAt } from '../../json.js';
import { fileIn } from '../../paths.js';
import type { Project } from '../projects.js';
import { CannotInstall } from './cannot-install.js';

/** How to run one package manager so that it runs nothing of the repository's. */
export interface Manager {
  readonly family: 'npm' | 'pnpm' | 'yarn' | 'berry' | 'bun';
  readonly lockfile: string;
  /** The release that we fetch, and its entry point. npm is the host's own. */
  readonly release?: {
    readonly name: string;
    readonly version: string;
    readonly entry: string;
    /** Whether `entry` has to be taken from a package for this system. */
    readonly native?: boolean;
  };
  readonly lock: readonly string[];
  /** Where `lock` can write a lockfile that a frozen install rejects: that install, without the downloads. */
  readonly confirm?: readonly string[];
  readonly install: readonly string[];
  /** What a person would type. */
  readonly command: string;
}

export function npm(lockfile = 'package-lock.json'): Manager {
  const flags = ['--ignore-scripts', '--no-audit', '--no-fund', '--no-bin-links', '--loglevel=http'];
  return {
    family: 'npm',
    lockfile,
    lock: ['install', ...flags, '--package-lock-only'],
    confirm: ['ci', ...flags, '--dry-run', '--prefer-offline'],
    install: ['install', ...flags, '--prefer-offline'],
    command: 'npm install',
  };
}

/** By the lockfile's format, for those that only one major writes. */
const OLD_PNPM_RELEASES: Readonly<Record<string, string>> = { 5: '7.33.7', 6: '8.15.9' };

/** Later majors write the same format as 10, which therefore installs their projects for the checks. */
function pnpm(lockText: string, declaredMajor: string | undefined, isWorkspace: boolean): Manager {
  const format = /^lockfileVersion: ['"]?(\d+)/m.exec(lockText)?.[1];
  // 9 and 10 share a format but hash patches differently.
  const isNine =
    declaredMajor === '9' || /^(?: {4}hash|packageExtensionsChecksum): [a-z0-9]{26,32}\s*$/m.test(lockText);
  const version = OLD_PNPM_RELEASES[format ?? ''] ?? (isNine ? '9.15.9' : '10.34.10');
  const install = [
    'install',
    '--no-frozen-lockfile',
    '--ignore-scripts',
    '--ignore-pnpmfile',
    '--reporter=append-only',
    ...(isWorkspace ? [] : ['--ignore-workspace']),
  ];
  return {
    family: 'pnpm',
    lockfile: 'pnpm-lock.yaml',
    release: { name: 'pnpm', version, entry: 'bin/pnpm.cjs' },
    lock: [...install, '--lockfile-only'],
    // Both sides take turns in one folder, and pnpm would keep the other's packages for a week.
    install: [
      ...install,
      '--prefer-offline',
      '--config.confirm-modules-purge=false',
      '--config.modules-cache-max-age=0',
    ],
    command: 'pnpm install --no-frozen-lockfile',
  };
}

/** By the lockfile's format, which each of these writes and a later release would raise. */
const BERRY_RELEASES: Readonly<Record<string, string>> = { 5: '3.1.1', 6: '3.8.7', 8: '4.12.0', 9: '4.14.1' };

function yarn(lockText: string, declaredMajor: string | undefined): Manager {
  const format = /^__metadata:\s+version: (\d+)/m.exec(lockText)?.[1];
  const common = { lockfile: 'yarn.lock', command: 'yarn install' };
  if (format || (!lockText.trim() && Number(declaredMajor) > 1)) {
    return {
      ...common,
      family: 'berry',
      release: { name: '@yarnpkg/cli-dist', version: BERRY_RELEASES[format ?? ''] ?? '4.19.0', entry: 'bin/yarn.js' },
      lock: ['install', '--mode=update-lockfile'],
      install: ['install', '--mode=skip-build'],
    };
  }
  const install = ['install', '--ignore-scripts', '--ignore-engines', '--non-interactive', '--no-bin-links'];
  const release = { name: 'yarn', version: '1.22.22', entry: 'bin/yarn.js' };
  return { ...common, family: 'yarn', release, lock: install, install };
}

/** The number that follows the two lines at the start of `bun.lockb`. */
export function binaryFormatOf(lockText: string): number | undefined {
  return /^#!\/usr\/bin\/env bun\nbun-lockfile-format-v0\n(.)/s.exec(lockText)?.[1]?.charCodeAt(0);
}

function bun(lockfile: string, lockText: string): Manager {
  // Later releases raise the binary format, which the Bun of such a project could then not read.
  const version = binaryFormatOf(lockText) === 2 ? '1.2.19' : '1.5.0';
  const system = process.platform === 'win32' ? 'windows' : process.platform;
  const name = `@oven/bun-${system}-${process.arch === 'arm64' ? 'aarch64' : process.arch}`;
  const install = ['install', '--ignore-scripts', '--no-progress'];
  return {
    family: 'bun',
    lockfile,
    release: { name, version, entry: system === 'windows' ? 'bin/bun.exe' : 'bin/bun' },
    lock: [...install, '--lockfile-only'],
    install,
    command: 'bun install',
  };
}

export function declaredManager(tree: Tree, project: Project): { name?: string; major?: string } {
  const { packageManager, devEngines } = readJsonOrYaml(tree, fileIn(project.dir, 'package.json'));
  const { name, version } = stringsAt([objectAt(devEngines).packageManager].flat()[0]);
  return (
    /^(?<name>npm|pnpm|yarn|bun)@[\^~>=]*(?<major>\d+)/.exec(String(packageManager ?? `${name}@${version}`))?.groups ??
    {}
  );
}

/** pnpm 8 lays out the lockfile of a lone package differently. */
export function isPnpmWorkspace(tree: Tree, { dir, members }: Project): boolean {
  return members.length > 1 || tree.read(fileIn(dir, 'pnpm-workspace.yaml')) !== undefined;
}

export function managerOfLockfile(tree: Tree, project: Project, lockfile: string): Manager {
  const text = tree.read(fileIn(project.dir, lockfile)) ?? '';
  const { name, major } = declaredManager(tree, project);
  if (lockfile === 'pnpm-lock.yaml')
    return pnpm(text, name === 'pnpm' ? major : undefined, isPnpmWorkspace(tree, project));
  if (lockfile === 'yarn.lock') return yarn(text, name === 'yarn' ? major : undefined);
  return lockfile.startsWith('bun.') ? bun(lockfile, text) : npm(lockfile);
}

const PNPM_BINARY = process.platform === 'win32' ? 'pnpm.exe' : 'pnpm';
/** Builds that need no Node. Each refuses a lockfile that breaks rules which 10 does not have, such as a release age. */
const NEW_PNPM_RELEASES: Readonly<Record<string, Manager['release']>> = {
  11: { name: '@pnpm/exe', version: '11.28.6', entry: PNPM_BINARY, native: true },
  12: { name: 'pnpm', version: '12.31.0', entry: PNPM_BINARY, native: true },
};

/** `manager` in the major that has to accept the lockfile. */
export function inDeclaredMajor(manager: Manager, tree: Tree, project: Project): Manager {
  const { name, major = '' } = declaredManager(tree, project);
  if (manager.family !== 'pnpm' || name !== 'pnpm' || Number(major) < 11) return manager;
  const release = NEW_PNPM_RELEASES[major];
  if (!release) throw new CannotInstall(`it is for pnpm ${major}, which sdkshift cannot run`);
  // Otherwise they take a release that is too young, and note the exception in a file that we do not deliver.
  return { ...manager, release, lock: [...manager.lock, '--config.minimum-release-age-strict=true'] };
}

/** The manager that the project's own people install with. */
export function managerOfProject(tree: Tree, project: Project): Manager {
  const own = { npm: 'package-lock.json', pnpm: 'pnpm-lock.yaml', yarn: 'yarn.lock', bun: 'bun.lock' };
  const named = Object.entries(own).find(([name]) => name === declaredManager(tree, project).name)?.[1];
  const needsPnpm =
    tree.read(fileIn(project.dir, 'pnpm-workspace.yaml')) !== undefined ||
    project.members.some((dir) => tree.read(fileIn(dir, 'package.json'))?.includes('"workspace:'));
  const [present] = project.lockfiles.toSorted((a, b) => Number(b === named) - Number(a === named));
  const lockfile = present === 'bun.lockb' ? own.bun : present;
  return managerOfLockfile(tree, project, lockfile ?? named ?? (needsPnpm ? own.pnpm : own.npm));
}

const CALLED_BY = { 'pnpm-lock.yaml': 'pnpm', 'yarn.lock': 'yarn', 'bun.lock': 'bunx?' };

/** The project's own manager, and the others that its scripts call, as one that installs with pnpm and tests with Bun. */
export function managersOfScripts(tree: Tree, project: Project): Manager[] {
  const own = managerOfProject(tree, project);
  const scripts = project.members.flatMap((dir) =>
    Object.values(stringsAt(readJsonOrYaml(tree, fileIn(dir, 'package.json')), 'scripts')),
  );
  const others = Object.entries(CALLED_BY).filter(
    ([lockfile, name]) =>
      lockfile !== own.lockfile && scripts.some((script) => new RegExp(`(?:^|[\\s&|;("'])${name} `).test(script)),
  );
  return [own, ...others.map(([lockfile]) => managerOfLockfile(tree, project, lockfile))];
}
