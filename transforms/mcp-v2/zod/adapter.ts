import { posix } from 'node:path';
import { importsOf } from '../../kit/imports/editor.js';
import type { Package } from '../../kit/migration.js';
import { isTestFile, ownerOf } from '../../kit/packages.js';
import type { Project } from '../../kit/project.js';
import type { Space } from '../../kit/scope.js';
import { fileOf, perProject, type SourceFile } from '../../kit/source-file.js';
import { endsOnZod4, zodPlan } from './plan.js';
import { CONVERTER, ZOD, ZOD_V3 } from './versions.js';

export const ADAPTER = 'fromZod3';
export const ADAPTER_TYPE = 'Advertised';

type Language = 'typescript' | 'module' | 'commonjs';

/** A helper file, and the files that import it. */
export interface Adapter {
  readonly path: string;
  readonly owner?: Package;
  readonly users: readonly SourceFile[];
}

function languageOf(file: SourceFile): Language {
  if (file.typed) return 'typescript';
  return file.program.sourceType === 'script' && !file.path.endsWith('.mjs') ? 'commonjs' : 'module';
}

/** One for each package, and one more for each further language that the package registers schemas in. */
export const adaptersOf = perProject((project): Adapter[] => {
  const files = [...new Set([...zodPlan(project).adapted.keys()].map(({ call }) => fileOf(call)))];
  const adapters: Adapter[] = [];
  for (const file of files) {
    if (adapters.some(({ users }) => users.includes(file))) continue;
    const owner = ownerOf(project, file.path);
    const users = files.filter(
      (other) => ownerOf(project, other.path) === owner && languageOf(other) === languageOf(file),
    );
    // A file outside the compiled folder would not be built.
    const shipped = users.filter(({ path }) => !isTestFile(path));
    const compiled = shipped.filter(({ path }) => path.startsWith(posix.join(owner?.dir ?? '', 'src/')));
    const [model = file, ...others] = [compiled, shipped].find(({ length }) => length > 0) ?? users;
    let dir = posix.dirname(model.path);
    while (dir !== '.' && !others.every(({ path }) => path.startsWith(`${dir}/`))) dir = posix.dirname(dir);

    const taken = [...project.tree.paths, ...adapters.map(({ path }) => path)];
    let stem = posix.join(dir, 'from-zod3');
    while (taken.some((path) => path.startsWith(`${stem}.`))) stem += '-adapter';
    const path = stem + posix.extname(model.path).replace(/x$/, '');
    project.added.set(
      path,
      inStyleOf(model, sourceOf(languageOf(model), endsOnZod4(project, model.path) ? ZOD_V3 : ZOD)),
    );
    adapters.push({ path, owner, users });
  }
  return adapters;
});

/** The local name of one of the adapter's exports; undefined when the file's package has no adapter. */
export function adapterName(file: SourceFile, name: string, space: Space = 'value'): string | undefined {
  const owner = ownerOf(file.project, file.path);
  const adapter = adaptersOf(file.project).find(
    (candidate) => candidate.owner === owner && candidate.users.some((user) => languageOf(user) === languageOf(file)),
  );
  if (!adapter) return undefined;
  const relative = posix.relative(posix.dirname(file.path), adapter.path).replace(/^(?!\.\.\/)/, './');
  return importsOf(file).name(withUsualExtension(file.project, file, relative), name, space);
}

/** TypeScript projects write `./x.js`, `./x.ts` or `./x`, as their compiler settings demand. */
function withUsualExtension(project: Project, file: SourceFile, specifier: string): string {
  if (!file.typed) return specifier;
  const neighbours = [
    file,
    ...project.files.filter(({ typed, path }) => typed && ownerOf(project, path) === ownerOf(project, file.path)),
  ];
  const example = neighbours
    .flatMap(({ path }) => project.graph.specifiersOf(path))
    .find((other) => other.startsWith('.') && !/\.(json|css|html)$/.test(other));
  if (example && /\.[cm]?tsx?$/.test(example)) return specifier;
  return example && !/\.[cm]?jsx?$/.test(example) ? specifier.replace(/\.ts$/, '') : specifier.replace(/ts$/, 'js');
}

const COMMENT = `/**
 * Lets the MCP SDK take a zod 3 schema or shape, by adding the JSON Schema
 * that zod 4 would supply. Not needed once the schemas have moved to zod 4.
 */`;

const BODY = `  const convert = (pipeStrategy) => () =>
    zodToJsonSchema(schema, { strictUnions: true, pipeStrategy });
  const jsonSchema = { input: convert('input'), output: convert('output') };
  return Object.assign(schema, {
    '~standard': { ...schema['~standard'], jsonSchema },
  });
}`;

function sourceOf(language: Language, zod: string): string {
  const imports = `import { z } from '${zod}';\nimport { zodToJsonSchema } from '${CONVERTER}';`;
  const plain = `function ${ADAPTER}(given) {
  if (!given) return undefined;
  const schema = '~standard' in given ? given : z.object(given);
${BODY}`;
  if (language === 'module') return `${imports}\n\n${COMMENT}\nexport ${plain}\n`;
  if (language === 'commonjs') {
    const requires = imports.replace(/import (.*) from (.*);/g, 'const $1 = require($2);');
    return `${requires}\n\n${COMMENT}\n${plain}\n\nmodule.exports = { ${ADAPTER} };\n`;
  }
  return `${imports}

type Given = z.ZodTypeAny | z.ZodRawShape;
type Convertible = Parameters<typeof zodToJsonSchema>[0];
type Convert = () => Record<string, unknown>;

export type ${ADAPTER_TYPE}<Schema> = Schema & {
  '~standard': { jsonSchema: { input: Convert; output: Convert } };
};

const isSchema = (given: Given): given is z.ZodTypeAny => '~standard' in given;

${COMMENT}
export function ${ADAPTER}<Schema extends z.ZodTypeAny>(
  schema: Schema,
): ${ADAPTER_TYPE}<Schema>;
export function ${ADAPTER}<Shape extends z.ZodRawShape>(
  shape: Shape,
): ${ADAPTER_TYPE}<z.ZodObject<Shape>>;
export function ${ADAPTER}(given: Given): ${ADAPTER_TYPE}<z.ZodTypeAny>;
export function ${ADAPTER}(given?: Given): ${ADAPTER_TYPE}<z.ZodTypeAny> | undefined;
export function ${ADAPTER}(given?: Given): ${ADAPTER_TYPE}<z.ZodTypeAny> | undefined {
  if (!given) return undefined;
  const schema: z.ZodTypeAny = isSchema(given) ? given : z.object(given);
  // The converter may see another copy of zod's types, too deep to compare.
  const source: object = schema;
${BODY.replace('(pipeStrategy) =>', "(pipeStrategy: 'input' | 'output') =>").replace('(schema, { strictUnions: true, pipeStrategy })', '(source as Convertible, {\n      strictUnions: true,\n      pipeStrategy,\n    })')}
`;
}

function inStyleOf({ style, text }: SourceFile, source: string): string {
  return source
    .replaceAll("'", style.quote)
    .replace(/;$/gm, style.semicolon)
    .replace(/^( {2})+/gm, (indent) => style.indent.repeat(indent.length / 2))
    .replace(/,(?=\n\s*[)}])/g, style.trailingComma ? ',' : '')
    .replaceAll('\n', text.includes('\r\n') ? '\r\n' : '\n');
}
