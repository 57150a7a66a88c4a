import { dirname, join, resolve } from 'node:path';
import ts from 'typescript';
import type { ConfinedHost } from './host.js';

export interface Config {
  readonly path: string;
  readonly files: readonly string[];
  readonly options: ts.CompilerOptions;
  readonly references: readonly string[];
  /** A tsconfig.base.json lists no files, which TypeScript reads as all of them. */
  readonly mayBeBase?: boolean;
}

/** For TypeScript that no tsconfig is near, and for JavaScript: what a bundler or tsx would accept. */
export const DEFAULT_OPTIONS: ts.CompilerOptions = {
  target: ts.ScriptTarget.ESNext,
  module: ts.ModuleKind.Preserve,
  moduleDetection: ts.ModuleDetectionKind.Force,
  jsx: ts.JsxEmit.Preserve,
  strict: true,
  noImplicitAny: false,
  allowJs: true,
  allowImportingTsExtensions: true,
  experimentalDecorators: true,
  skipLibCheck: true,
  noEmit: true,
};

const UNREADABLE_BASE = new Set([5083, 6053]);

/** Each tsconfig, followed by those that it references. */
export function readConfigs(paths: readonly string[], host: ConfinedHost): Config[] {
  const seen = new Set<string>();
  const visit = (path: string): Config[] => {
    const config = seen.has(path) ? undefined : readConfig(path, host);
    seen.add(path);
    return config ? [config, ...config.references.flatMap(visit)] : [];
  };
  return paths.flatMap((path) => visit(resolve(path)));
}

/** What `tsc` compiles when it is given these arguments in `dir`. */
export function configsOfCommand(dir: string, args: readonly string[], host: ConfinedHost): Config[] {
  const fileAt = (path: string): string =>
    host.directoryExists?.(resolve(dir, path)) ? resolve(dir, path, 'tsconfig.json') : resolve(dir, path);
  if (args.some((arg) => /^--?b(?:uild)?$/.test(arg))) {
    const projects = args.filter((arg) => !/^(?:-|true$|false$)/.test(arg));
    return readConfigs((projects.length > 0 ? projects : ['.']).map(fileAt), host);
  }
  const { options, fileNames } = ts.parseCommandLine([...args], () => '');
  if (fileNames.length > 0) {
    const path = resolve(dir, 'package.json');
    const files = fileNames.map((name) => resolve(dir, name));
    return [{ path, files, references: [], options: forChecking(options, path, host) }];
  }
  const path = options.project ? fileAt(options.project) : ts.findConfigFile(dir, host.fileExists);
  const config = path === undefined ? undefined : readConfig(path, host);
  // The other flags say where output goes.
  const switches = Object.fromEntries(Object.entries(options).filter(([, value]) => typeof value === 'boolean'));
  return config ? [{ ...config, options: forChecking({ ...config.options, ...switches }, config.path, host) }] : [];
}

function readConfig(path: string, host: ConfinedHost): Config | undefined {
  if (!host.fileExists(path)) return undefined;
  const parsed = parse(path, host);
  const isWhole = !parsed.errors.some(({ code }) => UNREADABLE_BASE.has(code));
  const options = isWhole ? parsed.options : { ...DEFAULT_OPTIONS, paths: undefined, ...parsed.options };
  return {
    path,
    files: parsed.fileNames,
    options: forChecking(options, path, host),
    references: (parsed.projectReferences ?? []).map((reference) => ts.resolveProjectReferencePath(reference)),
    mayBeBase: !/\/[jt]sconfig\.json$/.test(path) && !parsed.raw?.include && !parsed.raw?.files,
  };
}

function parse(path: string, host: ConfinedHost): ts.ParsedCommandLine {
  // Targets and libraries newer than our TypeScript would be dropped, leaving ES5.
  const readFile = (file: string): string | undefined =>
    host.readFile(file)?.replace(/"es20(?:2[5-9]|3\d)\b/gi, '"esnext');
  const parseHost = { ...host, readFile, useCaseSensitiveFileNames: true };
  return ts.parseJsonConfigFileContent(
    ts.readConfigFile(path, readFile).config ?? {},
    parseHost,
    dirname(path),
    {},
    path,
  );
}

/** Referenced projects are not built, so their sources are read in place of their declarations. */
function forChecking(options: ts.CompilerOptions, path: string, host: ConfinedHost): ts.CompilerOptions {
  return {
    ...(usesTypeScript6(dirname(path), host) && {
      strict: true,
      esModuleInterop: true,
      module: ts.ModuleKind.Preserve,
    }),
    target: ts.ScriptTarget.ESNext,
    ...(options.module === undefined &&
      options.target === undefined && { moduleResolution: ts.ModuleResolutionKind.Bundler }),
    ...options,
    declaration: options.declaration || options.composite,
    composite: false,
    // Added files import as their neighbours do, also under a tsconfig that only an editor reads.
    allowImportingTsExtensions: true,
    incremental: false,
    noCheck: false,
    traceResolution: false,
    libReplacement: false,
  };
}

/** Its defaults differ from those of ours. */
function usesTypeScript6(dir: string, host: ConfinedHost): boolean {
  const manifest = host.readFile(join(dir, 'node_modules/typescript/package.json'));
  if (manifest) return Number(/"version": *"(\d+)/.exec(manifest)?.[1]) >= 6;
  return dirname(dir) !== dir && usesTypeScript6(dirname(dir), host);
}
