import { dirname, posix, relative } from 'node:path';
import type ts from 'typescript';
import { isTestFile } from '../../../../transforms/kit/migration.js';
import { groupBy } from '../../../group-by.js';
import { type Config, configsOfCommand, DEFAULT_OPTIONS, readConfigs } from './configs.js';
import { type ConfinedHost, confinedHost } from './host.js';
import { isJavaScript, type Standing, type TypeGate, type TypeJob } from './job.js';
import { compile, type ProgramInput } from './programs.js';

/** The folder of a job, as the compiler sees it. */
export interface Folder {
  readonly root: string;
  readonly host: ConfinedHost;
  readonly libraries: readonly string[];
  absolute(path: string): string;
  local(path: string): string;
}

/** One program, and the files that are reported from it. */
export interface Unit extends ProgramInput {
  readonly config?: Config;
  readonly gateArgs?: readonly string[];
  readonly reported: ReadonlyMap<string, Standing>;
  /** Set where it had to be made to tell the files. */
  readonly program?: ts.Program;
}

export function folderOf(job: TypeJob): Folder {
  const root = job.root.replaceAll('\\', '/');
  return {
    root,
    host: confinedHost(job.root),
    libraries: job.libraries,
    absolute: (path) => posix.join(root, path),
    local: (path) => relative(root, path).replaceAll('\\', '/'),
  };
}

/** Each file goes to the first that reaches it: a gate, a tsconfig, or a program for what is left. One at a time, to save memory. */
export function* unitsOf(job: TypeJob, folder: Folder): Generator<Unit> {
  const { host, absolute, local } = folder;
  const packages = job.packages.map((files) => files.map(absolute));
  const open = new Set(packages.flat());

  for (const gate of job.gates) {
    for (const config of configsOfCommand(absolute(gate.dir), gate.args, host)) {
      const input = { roots: rootsOf(gate, config, job, folder), options: config.options };
      if (!input.roots.some((path) => open.has(path))) continue;
      // The compiler also reports on what the listed files import.
      const program = compile(input, host);
      const files = program.getSourceFiles().filter((file) => isChecked(file, config) && open.delete(file.fileName));
      const gateArgs = gate.roots === 'listed' ? ['-p', local(config.path)] : undefined;
      yield {
        ...input,
        config,
        gateArgs,
        program,
        reported: new Map(files.map(({ fileName }) => [fileName, 'gated'])),
      };
    }
  }

  const isSource = (path: string): boolean => !isTestFile(local(path));
  const ungated = new Set(packages.filter((files) => files.every((path) => open.has(path))).flat());
  const standingOf = (path: string, isListed: boolean): Standing => {
    if (!ungated.has(path)) return 'aside';
    if (!job.hasGates) return isListed || isSource(path) ? 'gated' : 'aside';
    return isSource(path) ? 'unchecked' : 'aside';
  };
  const withStandings = (paths: readonly string[], isListed: boolean): Unit['reported'] =>
    new Map(paths.map((path) => [path, standingOf(path, isListed)]));

  const required = new Set(job.required.map(absolute));
  const matters = (path: string): boolean => required.has(path) || isSource(path) || standingOf(path, true) !== 'aside';
  const configs = readConfigs(job.tsconfigs.map(absolute), host).filter(({ mayBeBase }) => !mayBeBase);
  for (const config of configs) {
    const { files, options } = config;
    const listed = files.filter(
      (path) => (options.checkJs || !isJavaScript(path)) && matters(path) && open.delete(path),
    );
    if (listed.length > 0) yield { config, roots: files, options, reported: withStandings(listed, true) };
  }

  // Tests and scripts are often left out of every tsconfig. They take the options of the nearest.
  const nearest = (path: string): Config | undefined =>
    isJavaScript(path) ? undefined : configs.find((config) => path.startsWith(`${dirname(config.path)}/`));
  const loose = [...required].filter((path) => open.has(path));
  for (const paths of groupBy(loose, (path) => nearest(path)?.path ?? '')) {
    const near = nearest(paths[0]);
    const lenient = { noUnusedLocals: false, noUnusedParameters: false, skipLibCheck: true };
    const options = { ...(near?.options ?? DEFAULT_OPTIONS), ...lenient };
    yield { roots: [...paths, ...globalsOf(near)], options, reported: withStandings(paths, false) };
  }
}

function rootsOf(gate: TypeGate, config: Config, job: TypeJob, { absolute, local }: Folder): readonly string[] {
  if (gate.roots === 'listed') return config.files;
  if (gate.roots === 'sources') return config.files.filter((path) => !isTestFile(local(path)));
  // With this option ts-jest only transpiles.
  if (config.options.isolatedModules) return [];
  const tests = job.packages.flat().filter(isTestFile).map(absolute);
  return [...tests.filter((path) => path.startsWith(absolute(`${gate.dir}/`))), ...globalsOf(config)];
}

const globalsOf = (config?: Config): string[] => config?.files.filter((path) => path.endsWith('.d.ts')) ?? [];

function isChecked({ fileName, text }: ts.SourceFile, { options }: Config): boolean {
  return !isJavaScript(fileName) || Boolean(options.checkJs) || /^\s*\/\/\s*@ts-check/m.test(text);
}
