import { dirname, posix, relative } from 'node:path';
import ts from 'typescript';
import { type Config, DEFAULT_OPTIONS, readConfigs } from './configs.js';
import { confinedHost } from './host.js';
import { importErrors } from './imports.js';
import type { CompileError, TypeJob, TypeReport } from './job.js';

/** One program, and the files that are reported from it. */
interface Unit {
  readonly config?: Config;
  readonly roots: readonly string[];
  readonly options: ts.CompilerOptions;
  readonly reported: readonly string[];
}

const isJavaScript = (path: string): boolean => /\.[cm]?jsx?$/.test(path);

export function runTypeJob(job: TypeJob): TypeReport {
  const root = job.root.replaceAll('\\', '/');
  const host = confinedHost(job.root);
  const absolute = (path: string): string => posix.join(root, path);
  const local = (path: string): string => relative(root, path).replaceAll('\\', '/');
  const isAsked = (path: string): boolean => job.only?.includes(local(path)) ?? true;
  const configs = readConfigs(job.tsconfigs.map(absolute), host);
  const errors: CompileError[] = [];
  const [checked, resolved]: [string[], string[]] = [[], []];

  const errorAt = (file: ts.SourceFile, start: number, length: number, code: number, message: string): CompileError => {
    const { line } = file.getLineAndCharacterOfPosition(start);
    const lineText = file.text.slice(file.getLineStarts()[line], file.getLineEndOfPosition(start)).trim().slice(0, 200);
    const span = file.text.slice(start, start + Math.min(length, 60)).split('\n')[0] ?? '';
    return {
      file: local(file.fileName),
      line: line + 1,
      code,
      message: message.replaceAll(`${root}/`, ''),
      span,
      lineText,
    };
  };
  const errorsOf = (file: ts.SourceFile, diagnostics: readonly ts.Diagnostic[]): CompileError[] =>
    diagnostics
      .filter(({ category }) => category === ts.DiagnosticCategory.Error)
      .map(({ start = 0, length = 0, code, messageText }) =>
        errorAt(file, start, length, code, ts.flattenDiagnosticMessageText(messageText, '\n')),
      );

  for (const unit of unitsOf(configs, job.files.map(absolute), job.required.map(absolute))) {
    const { config, roots, options, reported } = unit;
    const checksLibraries = config && !options.skipLibCheck && isAsked(config.path);
    if (!checksLibraries && !reported.some(isAsked)) continue;
    const program = ts.createProgram(roots, options, host);

    for (const file of reported.filter(isAsked).flatMap((path) => program.getSourceFile(path) ?? [])) {
      if ((isJavaScript(file.fileName) && !config) || /^\s*\/\/\s*@ts-nocheck/m.test(file.text)) {
        resolved.push(local(file.fileName));
        if (!isJavaScript(file.fileName)) continue;
        for (const { node, code, message } of importErrors(file, program, host, job.libraries)) {
          errors.push(errorAt(file, node.getStart(), node.getWidth(), code, message));
        }
        continue;
      }
      checked.push(local(file.fileName));
      const diagnostics = [...program.getSyntacticDiagnostics(file), ...program.getSemanticDiagnostics(file)];
      if (config && options.declaration) diagnostics.push(...program.getDeclarationDiagnostics(file));
      errors.push(...errorsOf(file, diagnostics));
    }

    // Without `skipLibCheck`, an error in a new package's declarations fails the project's own build.
    if (!checksLibraries) continue;
    for (const name of job.libraries) {
      const files = program.getSourceFiles().filter(({ fileName }) => fileName.includes(`/node_modules/${name}/`));
      const [first] = files.flatMap((file) => errorsOf(file, program.getSemanticDiagnostics(file)));
      if (!first) continue;
      const message = `The declarations of ${name} do not compile with these options; set "skipLibCheck": true. ${first.message}`;
      errors.push({ ...first, file: local(config.path), line: 1, message, span: '' });
    }
  }
  return { errors, checked, resolved };
}

function unitsOf(configs: readonly Config[], files: readonly string[], required: readonly string[]): Unit[] {
  const open = new Set(files);
  const units: Unit[] = configs.flatMap((config) => {
    const { options } = config;
    const reported = config.files.filter((path) => (options.checkJs || !isJavaScript(path)) && open.delete(path));
    return reported.length > 0 ? [{ config, roots: config.files, options, reported }] : [];
  });

  // Tests and scripts are often left out of every tsconfig. They take the options of the nearest.
  const loose = new Map<Config | undefined, string[]>();
  for (const path of required.filter((candidate) => open.has(candidate))) {
    const near = isJavaScript(path) ? undefined : configs.find((config) => path.startsWith(`${dirname(config.path)}/`));
    loose.set(near, [...(loose.get(near) ?? []), path]);
  }
  for (const [near, reported] of loose) {
    const globals = near?.files.filter((path) => path.endsWith('.d.ts')) ?? [];
    const lenient = { noUnusedLocals: false, noUnusedParameters: false, skipLibCheck: true };
    units.push({
      roots: [...reported, ...globals],
      options: { ...(near?.options ?? DEFAULT_OPTIONS), ...lenient },
      reported,
    });
  }
  return units;
}
