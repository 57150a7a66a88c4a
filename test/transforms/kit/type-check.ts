import { fileURLToPath } from 'node:url';
import ts from 'typescript';

/** Inside the project, so that packages resolve. Nothing is written there. */
const ROOT = fileURLToPath(new URL('in-memory/', import.meta.url));

/** The type errors in files that are held in memory, with each specifier turned into that of an installed package. */
export function typeErrors(
  files: Map<string, string>,
  installed = (specifier: string) => specifier,
  extra: ts.CompilerOptions = {},
) {
  const options = {
    strict: true,
    skipLibCheck: true,
    noEmit: true,
    types: ['node'],
    target: ts.ScriptTarget.ES2022,
    module: ts.ModuleKind.Preserve,
    moduleResolution: ts.ModuleResolutionKind.Bundler,
    ...extra,
  };
  const host = ts.createCompilerHost(options);
  host.readFile = (name) => files.get(name.slice(ROOT.length)) ?? ts.sys.readFile(name);
  host.fileExists = (name) => files.has(name.slice(ROOT.length)) || ts.sys.fileExists(name);
  host.directoryExists = (name) => `${name}/`.startsWith(ROOT) || ts.sys.directoryExists(name);
  host.resolveModuleNameLiterals = (literals, from) =>
    literals.map(({ text }) => ts.resolveModuleName(installed(text), from, options, host));
  const roots = [...files.keys()].filter((path) => path.endsWith('.ts')).map((path) => ROOT + path);
  const program = ts.createProgram(roots, options, host);
  return roots.flatMap((root) => {
    const file = program.getSourceFile(root);
    return program.getSemanticDiagnostics(file).map(({ start = 0, messageText }) => ({
      file: root.slice(ROOT.length),
      line: (file?.getLineAndCharacterOfPosition(start).line ?? 0) + 1,
      message: ts.flattenDiagnosticMessageText(messageText, ' ').slice(0, 200),
    }));
  });
}

/** Every error that `tsc` would print for files on disk. */
export function errorsOnDisk(roots: string[], extra: ts.CompilerOptions = {}) {
  const options = { strict: true, noEmit: true, skipLibCheck: true, types: [], module: ts.ModuleKind.NodeNext };
  return ts
    .getPreEmitDiagnostics(ts.createProgram(roots, { ...options, ...extra }))
    .map(({ file, messageText }) => `${file?.fileName}: ${ts.flattenDiagnosticMessageText(messageText, ' ')}`);
}
