import ts from 'typescript';
import { asCode } from '../../../report/plain-text.js';
import { breaksAtRunTime } from './breaks.js';
import { importErrors } from './imports.js';
import { type CompileError, isJavaScript, type TypeJob, type TypeReport } from './job.js';
import { plainMessage } from './message.js';
import { compile } from './programs.js';
import { type Folder, folderOf, type Unit, unitsOf } from './units.js';

type Found = Pick<CompileError, 'start' | 'length' | 'code' | 'message' | 'breaks'>;

export function runTypeJob(job: TypeJob): TypeReport {
  const folder = folderOf(job);
  const [only, except] = [job.only && new Set(job.only), new Set(job.except?.files)];
  const isAsked = (path: string): boolean => (only?.has(folder.local(path)) ?? true) && !except.has(folder.local(path));
  const errors: CompileError[] = [];
  const [checked, resolved]: [string[], string[]] = [[], []];

  for (const unit of unitsOf(job, folder)) {
    const { config, options, reported } = unit;
    const paths = [...reported.keys()].filter(
      (path) => isAsked(path) && !(job.except?.aside && reported.get(path) === 'aside'),
    );
    const checksLibraries =
      config &&
      !options.skipLibCheck &&
      !job.except?.libraries &&
      isAsked(config.path) &&
      [...reported.values()].includes('gated');
    if (!checksLibraries && paths.length === 0) continue;
    const program = unit.program ?? compile(unit, folder.host);
    for (const file of paths.flatMap((path) => program.getSourceFile(path) ?? [])) {
      (hasTypes(file, unit) ? checked : resolved).push(folder.local(file.fileName));
      errors.push(...errorsIn(file, program, unit, folder));
    }
    if (checksLibraries) errors.push(...libraryErrors(folder.local(config.path), program, unit, folder));
  }
  return { errors, checked, resolved };
}

function hasTypes({ fileName, text }: ts.SourceFile, { config }: Unit): boolean {
  return !(isJavaScript(fileName) && !config) && !/^\s*\/\/\s*@ts-nocheck/m.test(text);
}

export function errorsIn(file: ts.SourceFile, program: ts.Program, unit: Unit, folder: Folder): CompileError[] {
  const found = (): Found[] => {
    if (hasTypes(file, unit)) {
      const diagnostics = [...program.getSyntacticDiagnostics(file), ...program.getSemanticDiagnostics(file)];
      if (unit.config && unit.options.declaration) diagnostics.push(...program.getDeclarationDiagnostics(file));
      const counted = unit.config ? diagnostics : diagnostics.filter((each) => !lacksNodeTypes(each));
      return fromDiagnostics(counted, program, folder);
    }
    const missing = isJavaScript(file.fileName) ? importErrors(file, program, folder.host, folder.libraries) : [];
    return missing.map(({ node, ...rest }) => ({
      ...rest,
      start: node.getStart(),
      length: node.getWidth(),
      breaks: true,
    }));
  };
  return found().map((error) => {
    const { start, length } = error;
    const { line } = file.getLineAndCharacterOfPosition(start);
    return {
      ...error,
      file: folder.local(file.fileName),
      line: line + 1,
      span: file.text.slice(start, start + Math.min(length, 60)).split(/\r?\n/)[0] ?? '',
      lineText: file.text.slice(file.getLineStarts()[line], file.getLineEndOfPosition(start)).trim().slice(0, 200),
      standing: unit.reported.get(file.fileName) ?? 'aside',
      gateArgs: unit.gateArgs,
    };
  });
}

/** Code that no tsconfig lists has no need of `@types/node`, and Node has these modules and globals all the same. */
function lacksNodeTypes({ code, file, start = 0 }: ts.Diagnostic): boolean {
  return code === 2580 || code === 2591 || (code === 2307 && file?.text.startsWith('node:', start + 1) === true);
}

function fromDiagnostics(diagnostics: readonly ts.Diagnostic[], program: ts.Program, folder: Folder): Found[] {
  return diagnostics
    .filter(({ category }) => category === ts.DiagnosticCategory.Error)
    .map((diagnostic) => ({
      start: diagnostic.start ?? 0,
      length: diagnostic.length ?? 0,
      code: diagnostic.code,
      message: plainMessage(diagnostic, folder.root),
      breaks: breaksAtRunTime(diagnostic, program.getTypeChecker(), folder),
    }));
}

/** Without `skipLibCheck`, an error in a new package's declarations fails the project's own build. */
function libraryErrors(tsconfig: string, program: ts.Program, { gateArgs }: Unit, folder: Folder): CompileError[] {
  return folder.libraries.flatMap((name): CompileError | [] => {
    const files = program.getSourceFiles().filter(({ fileName }) => fileName.includes(`/node_modules/${name}/`));
    const [first] = files.flatMap((file) => fromDiagnostics(program.getSemanticDiagnostics(file), program, folder));
    if (!first) return [];
    const message = `The declarations of ${asCode(name)} do not compile with these options; set \`"skipLibCheck": true\`. ${first.message}`;
    const place = { file: tsconfig, line: 1, start: 0, length: 0, span: '', lineText: name };
    return { ...place, code: first.code, message, standing: 'gated', breaks: false, gateArgs };
  });
}
