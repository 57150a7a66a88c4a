import { importsOf } from '../../kit/js/rewrite/imports/editor.js';
import { statementsOf } from '../../kit/js/rewrite/imports/statements.js';
import { is, type Node } from '../../kit/js/syntax/nodes.js';
import { boundBy, type Space } from '../../kit/js/syntax/scope.js';
import { fileOf, type SourceFile } from '../../kit/js/syntax/source-file.js';
import { isZodSpecifier } from '../../mcp/registration.js';
import { endsOnZod4, zodPlan } from './plan.js';
import { majorOfValue, pathOf, zodValues } from './values.js';
import { assumedMajor, type Major, majorOf, ZOD, ZOD_V3, zodImporters, zodProviderOf } from './versions.js';

/** What a file imports after the migration, in place of one of zod's specifiers. */
export function finalSpecifier(file: SourceFile, specifier: string): string {
  const { project, path } = file;
  if (majorOf(project, path, specifier) === 4) return specifier;
  if (zodPlan(project).moving.has(file)) return ZOD;
  return specifier === ZOD && endsOnZod4(project, path) ? ZOD_V3 : specifier;
}

/** The major that a file's schemas are of after the migration. */
export function majorIn(file: SourceFile): Major {
  const { project, path } = file;
  const { moving, adapted } = zodPlan(project);
  if (moving.has(file)) return 4;
  if (zodImporters(project)[3].includes(path)) return 3;
  // A file with no zod of its own can only be typing the schemas that are registered.
  const keeps = [...adapted.keys()].some(
    ({ call }) => zodProviderOf(project, fileOf(call).path) === zodProviderOf(project, path),
  );
  return keeps || !endsOnZod4(project, path) ? assumedMajor(project, path) : 4;
}

/** The local name of zod's namespace, imported if need be. With no major, whichever the file has will do. */
export function zodName(file: SourceFile, major?: Major, space: Space = 'value'): string {
  const moves = zodPlan(file.project).moving.has(file);
  const isWanted = (id: Node): boolean =>
    zodValues(id).some(
      (value) =>
        pathOf(value) === '' &&
        !value.specifier.includes('mini') &&
        (major === undefined || major === (moves ? 4 : majorOfValue(value, id))),
    );
  for (const { specifier, entries } of statementsOf(file).filter(({ specifier }) => isZodSpecifier(specifier))) {
    const entry = entries.find(({ id }) => id && isWanted(id));
    if (entry) return importsOf(file).name(finalSpecifier(file, specifier), entry.imported, space);
  }
  const declared = file.program.body.flatMap((statement) => {
    if (is(statement, 'VariableDeclaration')) return statement.declarations.flatMap(({ id }) => boundBy(id));
    if (is(statement, 'TSImportEqualsDeclaration')) return statement.id;
    return is(statement, 'ImportDeclaration') && (space === 'type' || statement.importKind !== 'type')
      ? statement.specifiers.map(({ local }) => local)
      : [];
  });
  const specifier = major === 3 && endsOnZod4(file.project, file.path) ? ZOD_V3 : ZOD;
  return declared.find(isWanted)?.name ?? importsOf(file).name(specifier, 'z', space);
}

/** The name under which a file's types reach zod. */
export const zodTypeName = (file: SourceFile): string => zodName(file, majorIn(file), 'type');
