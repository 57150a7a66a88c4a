import { type ParseError, type ParseResult, type ParserOptions, type ParserPlugin, parse } from '@babel/parser';
import type { File } from '@babel/types';

const COMMON: ParserPlugin[] = [
  'decorators',
  'decoratorAutoAccessors',
  'deprecatedImportAssert',
  'deferredImportEvaluation',
];

/** Faults that Babel reports in code which TypeScript or Node accepts, and which leave the tree whole. */
const TOLERATED = new Set([
  'UnsupportedParameterDecorator',
  'ModuleExportUndefined',
  'VarRedeclaration',
  'DuplicateExport',
  'DeclarationMissingInitializer',
]);

const RUNS_TYPESCRIPT = /^\uFEFF?#!.*\b(?:tsx|ts-node|bun|deno)\b/;

export const isScript = (path: string): boolean => /\.([cm]?[jt]s|[jt]sx)$/i.test(path);
export const isTypeScript = (path: string): boolean => /\.([cm]?ts|tsx)$/i.test(path);

/** Throws Babel's `SyntaxError` when the text does not parse. Offsets count a BOM, as the text does. */
export function parseScript(path: string, text: string): File {
  const bom = text.startsWith('\uFEFF') ? 1 : 0;
  const plugins = [...COMMON];
  if (isTypeScript(path) || (!isScript(path) && RUNS_TYPESCRIPT.test(text)))
    plugins.push(['typescript', { dts: /\.d\.[cm]?ts$/i.test(path) }]);
  // JSX and `<T>value` casts cannot both be parsed.
  if (!/\.[cm]?ts$/i.test(path)) plugins.push('jsx');
  const options: ParserOptions = {
    plugins,
    startIndex: bom,
    startColumn: 0,
    allowNewTargetOutsideFunction: true,
    allowAwaitOutsideFunction: true,
    allowReturnOutsideFunction: true,
    attachComment: false,
    createImportExpressions: true,
    createParenthesizedExpressions: true,
    errorRecovery: true,
  };
  const faultIn = ({ errors }: ParseResult): ParseError | undefined =>
    errors?.find((error) => !TOLERATED.has(error.reasonCode));
  let ast = parse(text.slice(bom), { ...options, sourceType: 'unambiguous' });
  // Babel tells a script from a module only after it has held the text to a module's strict mode.
  if (faultIn(ast) && ast.program.sourceType === 'script') ast = parse(text.slice(bom), options);
  const fault = faultIn(ast);
  if (fault) throw fault;
  return ast;
}
