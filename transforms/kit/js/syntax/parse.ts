import { type ParserPlugin, parse } from '@babel/parser';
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

export const isScript = (path: string): boolean => /\.([cm]?[jt]s|[jt]sx)$/i.test(path);
export const isTypeScript = (path: string): boolean => /\.([cm]?ts|tsx)$/i.test(path);

/** Throws Babel's `SyntaxError` when the text does not parse. Offsets count a BOM, as the text does. */
export function parseScript(path: string, text: string): File {
  const bom = text.startsWith('\uFEFF') ? 1 : 0;
  const plugins = [...COMMON];
  if (isTypeScript(path)) plugins.push(['typescript', { dts: /\.d\.[cm]?ts$/i.test(path) }]);
  // JSX and `<T>value` casts cannot both be parsed.
  if (!/\.[cm]?ts$/i.test(path)) plugins.push('jsx');
  const ast = parse(text.slice(bom), {
    plugins,
    startIndex: bom,
    startColumn: 0,
    sourceType: 'unambiguous',
    allowAwaitOutsideFunction: true,
    allowReturnOutsideFunction: true,
    attachComment: false,
    createImportExpressions: true,
    createParenthesizedExpressions: true,
    errorRecovery: true,
  });
  const fault = ast.errors?.find((error) => !TOLERATED.has(error.reasonCode));
  if (fault) throw fault;
  return ast;
}
