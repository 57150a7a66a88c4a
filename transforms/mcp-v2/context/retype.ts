import { code } from '../../kit/edits.js';
import { typeValues } from '../../kit/js/analysis/flow/types.js';
import { sourcesOf, typePathsOf } from '../../kit/js/analysis/origins.js';
import { matchesInComments } from '../../kit/js/rewrite/comments.js';
import type { RuleContext } from '../../kit/js/rule.js';
import {
  annotationOf,
  type Call,
  is,
  isNamed,
  keyOf,
  type Node,
  type NodeOf,
  stringOf,
  within,
} from '../../kit/js/syntax/nodes.js';
import { fileOf, type SourceFile } from '../../kit/js/syntax/source-file.js';
import { CONTEXT } from '../../mcp/library.js';
import { contextTypeName } from '../imports/homes.js';
import { anyVersion } from '../sdk.js';
import { isContextField, MOVED } from './fields.js';

/** Replaces a type of the repository's own that spells out part of v1's context. */
export function retypeContext(context: RuleContext, type: Node): void {
  const keys = typeMembersOf(type).map((member) => keyOf(member) ?? 'sessionId');
  if (!keys.some((key) => MOVED.has(key))) return;
  const file = fileOf(type);

  const extended = is(type, 'TSInterfaceDeclaration') && (type.extends?.length || type.typeParameters);
  if (extended || file.commentsIn(type).length > 0 || !keys.every(isContextField)) {
    return context.report(
      type,
      'blocker',
      "This type describes v1's flat handler context. Base it on `ServerContext` or `ClientContext`, whose fields are under `mcpReq` and `http`.",
    );
  }
  const name = contextTypeName(file);
  context.edit(
    type,
    is(type, 'TSInterfaceDeclaration') ? `type ${type.id.name} = ${name}${file.style.semicolon}` : name,
  );
}

function typeMembersOf(type: Node): Node[] {
  if (is(type, 'TSInterfaceDeclaration')) return type.body.body;
  return is(type, 'TSTypeLiteral') ? type.members : [];
}

const isContextType = (type: Node): boolean => typePathsOf(type).includes(CONTEXT);

/** v2's context types take no type arguments, and an indexed access follows the field. */
export function rewriteContextTypes(context: RuleContext, file: SourceFile): void {
  if (!file.typed) dropJsDocArguments(context, file);
  for (const type of file.find('TSTypeReference', 'TSExpressionWithTypeArguments', 'TSImportType')) {
    if (type.typeParameters && namesContext(type)) context.edit(type.typeParameters, '');
  }
  for (const { typeName, typeParameters } of file.find('TSTypeReference')) {
    const [from, keys] = typeParameters?.params ?? [];
    if (!isNamed(typeName, 'Pick') || !from || !keys || !isContextType(from)) continue;
    const names = within(keys, 'StringLiteral').map(({ value }) => value);
    const groups = new Set(names.map((name) => file.quote(MOVED.get(name)?.[0] ?? name)));
    if (names.some((name) => MOVED.has(name))) context.edit(keys, [...groups].join(' | '));
  }
  for (const index of file.find('TSIndexedAccessType')) {
    const key = is(index.indexType, 'TSLiteralType') ? (stringOf(index.indexType.literal) ?? '') : '';
    const [group, name] = MOVED.get(key) ?? [];
    if (!group || !name || !isContextType(index.objectType)) continue;
    const outer = code`${index.objectType}[${file.quote(group)}]`;
    context.edit(index, [group === 'http' ? code`NonNullable<${outer}>` : outer, `[${file.quote(name)}]`]);
  }
}

function namesContext(type: NodeOf<'TSTypeReference' | 'TSExpressionWithTypeArguments' | 'TSImportType'>): boolean {
  if (is(type, 'TSImportType')) return isNamed(type.qualifier, 'RequestHandlerExtra');
  return anyVersion.mayBe(is(type, 'TSTypeReference') ? type.typeName : type.expression, 'RequestHandlerExtra');
}

function dropJsDocArguments(context: RuleContext, file: SourceFile): void {
  for (const [{ input }, place] of matchesInComments(file, /(?<=\bRequestHandlerExtra)<(?:[^<>]|<[^<>]*>)*>/g))
    if (/@\w+\s*\{/.test(input)) context.edit(place, '');
}

/** A context may be passed through a function type of the repository's own, which then describes it too. */
export function retypeSignatures(context: RuleContext, call: Call, index: number): void {
  const { flow } = fileOf(call).project;
  for (const value of sourcesOf(call.callee)) {
    const signature = value.kind === 'described' ? value.node : undefined;
    const parameter = is(signature, 'TSFunctionType', 'TSMethodSignature') ? signature.parameters[index] : undefined;
    const annotation = parameter && annotationOf(parameter);
    for (const type of annotation ? typeValues(flow, annotation) : [])
      if (type.kind === 'described') retypeContext(context, type.node);
  }
}
