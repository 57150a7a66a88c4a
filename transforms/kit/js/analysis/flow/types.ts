import type * as t from '@babel/types';
import {
  annotationOf,
  is,
  isCall,
  isClass,
  isFunction,
  keyOf,
  type Node,
  returnsOf,
  stringOf,
} from '../../syntax/nodes.js';
import { declarationOf } from '../../syntax/scope.js';
import { fileOf } from '../../syntax/source-file.js';
import { resultsOf } from './calls.js';
import type { Flow } from './flow.js';
import { exportOf, moduleValue, wholeExport } from './modules.js';
import { UNKNOWN, type Value } from './values.js';

/** Built-in types whose values are those of their first argument. */
const SEE_THROUGH = /^(Promise|PromiseLike|Awaited|Partial|Required|Readonly|NonNullable|Pick|Omit|Extract|Exclude)$/;
/** Test libraries' types for a stand-in of their first argument. */
const STAND_INS = /(^|\.)(Mocked(Object)?|(Deep)?MockProxy|DeepMocked|SinonStubbedInstance)$/;
const COLLECTIONS = /^(Readonly)?(Array|Set|Map)$|^(Record|WeakMap|Iterable)$/;

const STREAMS = /^(Async)?(Generator|IterableIterator)$|^AsyncIterable$/;

/** The values that an annotation promises. */
export function typeValues(flow: Flow, type: Node): readonly Value[] {
  return flow.ask(type, 'type', () => {
    const of = (node: Node | null | undefined): readonly Value[] => (node ? typeValues(flow, node) : UNKNOWN);
    switch (type.type) {
      case 'TSTypeReference':
        return referenceValues(flow, type, type.typeName);
      case 'TSExpressionWithTypeArguments':
        return referenceValues(flow, type, type.expression);
      case 'TSImportType':
        return instancesOf(flow, importedType(flow, type, type.qualifier), type);
      case 'TSTypeQuery':
        return is(type.exprName, 'TSImportType')
          ? importedType(flow, type.exprName, type.exprName.qualifier)
          : flow.sources(type.exprName);
      case 'TSUnionType':
      case 'TSIntersectionType':
        return type.types.flatMap(of);
      case 'TSParenthesizedType':
      case 'TSTypeOperator':
        return of(type.typeAnnotation);
      case 'TSArrayType':
        return [flow.values.collection(type, () => of(type.elementType))];
      case 'TSIndexedAccessType': {
        const key = is(type.indexType, 'TSLiteralType') ? stringOf(type.indexType.literal) : undefined;
        return key === undefined ? UNKNOWN : flow.member(of(type.objectType), key);
      }
      case 'TSUndefinedKeyword':
      case 'TSNullKeyword':
      case 'TSVoidKeyword':
        return [];
      case 'TSAnyKeyword':
      case 'TSUnknownKeyword':
      case 'TSConditionalType':
      case 'TSMappedType':
        return UNKNOWN;
      default:
        return [flow.values.described(type)];
    }
  });
}

function importedType(flow: Flow, type: t.TSImportType, name: t.TSEntityName | null | undefined): readonly Value[] {
  if (!name) return moduleValue(flow, fileOf(type), type.argument.value);
  const [owners, key] = is(name, 'Identifier')
    ? [importedType(flow, type, undefined), name.name]
    : [importedType(flow, type, name.left), name.right.name];
  return owners.flatMap((owner) =>
    owner.kind === 'module' ? exportOf(flow, owner.file, key, 'type') : flow.member([owner], key),
  );
}

function referenceValues(
  flow: Flow,
  type: t.TSTypeReference | t.TSExpressionWithTypeArguments,
  name: Node,
): readonly Value[] {
  const builtIn = is(name, 'Identifier') && !declarationOf(name) ? name.name : '';
  const argument = (index: number): readonly Value[] => {
    const node = type.typeParameters?.params.at(index);
    return node ? typeValues(flow, node) : UNKNOWN;
  };
  if (builtIn === 'const') return [];
  if (builtIn === 'Parameters') return UNKNOWN;
  if (builtIn === 'ReturnType') return resultsOf(flow, argument(0), type);
  if (builtIn === 'InstanceType') return instancesOf(flow, argument(0), type);
  if (SEE_THROUGH.test(builtIn) || (type.typeParameters && STAND_INS.test(fileOf(name).textOf(name))))
    return argument(0);
  if (STREAMS.test(builtIn)) return [flow.values.collection(type, () => argument(0))];
  if (COLLECTIONS.test(builtIn)) return [flow.values.collection(type, () => argument(-1), builtIn.endsWith('Map'))];
  return instancesOf(flow, flow.sources(name), type);
}

/** The values that classes, interfaces and type aliases stand for. */
export function instancesOf(flow: Flow, types: readonly Value[], origin: Node): Value[] {
  return types.flatMap((type) => {
    if (type.kind === 'external') return flow.values.step(type, '#', origin);
    if (type.kind === 'module')
      return instancesOf(
        flow,
        wholeExport(flow, type.file).filter(({ kind }) => kind !== 'module'),
        origin,
      );
    if (type.kind !== 'written') return UNKNOWN;
    const { node } = type;
    if (isClass(node)) return flow.values.instance(node);
    // A constructor function's instances are taken to be its prototype.
    if (isFunction(node))
      return [
        flow.values.described(node),
        ...flow.ask(node, 'made', () => returnsOf(node).flatMap((result) => flow.sources(result))),
      ];
    if (is(node, 'TSTypeAliasDeclaration')) return typeValues(flow, node.typeAnnotation);
    if (is(node, 'TSTypeParameter')) return node.constraint ? typeValues(flow, node.constraint) : UNKNOWN;
    const bases = is(node, 'TSInterfaceDeclaration') ? (node.extends ?? []) : [];
    return [flow.values.described(node), ...bases.flatMap((base) => typeValues(flow, base))];
  });
}

/** What an interface or an object type says of one member; with no key, of its index signature. */
export function typeMembers(flow: Flow, type: Node, key?: string): readonly Value[] {
  // What `Promise.withResolvers()` gives: `resolve` fills it, and `promise` holds what it was filled with.
  if (isCall(type)) return key === 'resolve' ? [flow.values.described(type)] : [];
  if (!is(type, 'TSInterfaceDeclaration', 'TSTypeLiteral')) return [];
  return (is(type, 'TSTypeLiteral') ? type.members : type.body.body)
    .filter((member) => is(member, 'TSIndexSignature') || (key !== undefined && keyOf(member) === key))
    .flatMap((member) => {
      const annotation = annotationOf(member);
      if (is(member, 'TSMethodSignature')) return flow.values.described(member);
      return annotation ? typeValues(flow, annotation) : UNKNOWN;
    });
}
