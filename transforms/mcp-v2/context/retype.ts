import { code, startOf } from '../../kit/edits.js';
import { typeValues } from '../../kit/flow/types.js';
import { importsOf } from '../../kit/imports/editor.js';
import { fileOf, followUp, type SourceFile } from '../../kit/source-file.js';
import { annotationOf, type Call, is, isNamed, keyOf, type Node, stringOf, within } from '../../kit/syntax.js';
import { CONTEXT } from '../../mcp/library.js';
import { V1 } from '../../mcp/targets.js';
import { homeOf } from '../routing.js';
import { pathsOf } from '../sdk.js';
import { MOVED } from './fields.js';

/** Replaces a type of the repository's own that spells out part of v1's context. */
export function retypeContext(type: Node): void {
  const members = is(type, 'TSInterfaceDeclaration') ? type.body.body : is(type, 'TSTypeLiteral') ? type.members : [];
  const keys = members.map((member) => keyOf(member) ?? 'sessionId');
  if (!keys.some((key) => MOVED.has(key))) return;
  const file = fileOf(type);
  const home = homeOf(file, V1, 'RequestHandlerExtra');
  const extended = is(type, 'TSInterfaceDeclaration') && (type.extends?.length || type.typeParameters);
  if (
    !home ||
    extended ||
    file.commentsIn(type).length > 0 ||
    keys.some((key) => !MOVED.has(key) && key !== 'sessionId')
  ) {
    return followUp(
      type,
      'blocker',
      "This type describes v1's flat handler context. Base it on `ServerContext` or `ClientContext`, whose fields are under `mcpReq` and `http`.",
    );
  }
  const name = importsOf(file).name(home.specifier, home.name, 'type');
  file.replace(
    type,
    is(type, 'TSInterfaceDeclaration') ? `type ${type.id.name} = ${name}${file.style.semicolon}` : name,
  );
}

function isContextType(type: Node): boolean {
  return typeValues(fileOf(type).project.flow, type).some(
    (value) => value.kind === 'external' && value.path === CONTEXT,
  );
}

/** v2's context types take no type arguments, and an indexed access follows the field. */
export function rewriteContextTypes(file: SourceFile): void {
  if (!file.typed) dropJsDocArguments(file);
  for (const type of file.find('TSTypeReference', 'TSExpressionWithTypeArguments', 'TSImportType')) {
    const name = is(type, 'TSTypeReference')
      ? type.typeName
      : is(type, 'TSImportType')
        ? type.qualifier
        : type.expression;
    if (!type.typeParameters || !name) continue;
    const named = is(type, 'TSImportType')
      ? file.textOf(name) === 'RequestHandlerExtra'
      : pathsOf(name).includes('RequestHandlerExtra');
    if (named) file.replace(type.typeParameters, '');
  }
  for (const { typeName, typeParameters } of file.find('TSTypeReference')) {
    const [from, keys] = typeParameters?.params ?? [];
    if (!isNamed(typeName, 'Pick') || !from || !keys || !isContextType(from)) continue;
    const names = within(keys, 'StringLiteral').map(({ value }) => value);
    const groups = new Set(names.map((name) => file.quote(MOVED.get(name)?.[0] ?? name)));
    if (names.some((name) => MOVED.has(name))) file.replace(keys, [...groups].join(' | '));
  }
  for (const index of file.find('TSIndexedAccessType')) {
    const key = is(index.indexType, 'TSLiteralType') ? (stringOf(index.indexType.literal) ?? '') : '';
    const [group, name] = MOVED.get(key) ?? [];
    if (!group || !name || !isContextType(index.objectType)) continue;
    const outer = code`${index.objectType}[${file.quote(group)}]`;
    file.replace(index, [group === 'http' ? code`NonNullable<${outer}>` : outer, `[${file.quote(name)}]`]);
  }
}

function dropJsDocArguments(file: SourceFile): void {
  for (const comment of file.comments) {
    const text = file.textOf(comment);
    if (!/@\w+\s*\{/.test(text)) continue;
    for (const match of text.matchAll(/(?<=\bRequestHandlerExtra)<(?:[^<>]|<[^<>]*>)*>/g)) {
      const start = startOf(comment) + match.index;
      file.replace({ start, end: start + match[0].length }, '');
    }
  }
}

/** A context may be passed through a function type of the repository's own, which then describes it too. */
export function retypeSignatures(call: Call, index: number): void {
  const { flow } = fileOf(call).project;
  for (const value of flow.sources(call.callee)) {
    const signature = value.kind === 'described' ? value.node : undefined;
    const parameter = is(signature, 'TSFunctionType', 'TSMethodSignature') ? signature.parameters[index] : undefined;
    const annotation = parameter && annotationOf(parameter);
    for (const type of annotation ? typeValues(flow, annotation) : [])
      if (type.kind === 'described') retypeContext(type.node);
  }
}
