import { usualEnding } from '../../kit/js/project/new-modules.js';
import { moduleFormatOf } from '../../kit/js/rewrite/templates.js';
import type { SourceFile } from '../../kit/js/syntax/source-file.js';
import { compilerOptionsOf, isModulePackage } from '../model/package-config.js';

/** The extension of a new module in a file's language. */
export function extensionFor(file: SourceFile): string {
  const format = moduleFormatOf(file);
  if (format === 'typescript') return /\.[cm]ts$/.exec(file.path)?.[0] ?? '.ts';
  const explicit = /\.[cm]js$/.exec(file.path)?.[0];
  return explicit && isModulePackage(file) !== (format === 'module') ? explicit : '.js';
}

/** The ending that a file's relative imports have: what it or its neighbours write, else what its module system needs. */
export function importEnding(file: SourceFile, extension: string): string {
  const usual = usualEnding(file, extension);
  if (usual !== undefined) return usual;
  const emitted = extension.replace('ts', 'js');
  if (!file.typed) return emitted;
  const { module = '', moduleResolution = module } = compilerOptionsOf(file);
  return isModulePackage(file) && !/bundler/i.test(String(moduleResolution)) ? emitted : '';
}
