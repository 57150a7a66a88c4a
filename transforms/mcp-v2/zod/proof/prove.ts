import type { Value } from '../../../kit/js/analysis/flow/values.js';
import { sourcesOf } from '../../../kit/js/analysis/origins.js';
import {
  type Call,
  calleeName,
  is,
  isCall,
  keyOf,
  type Node,
  receiverOf,
  unwrap,
} from '../../../kit/js/syntax/nodes.js';
import { MCP } from '../../../mcp/library.js';
import { isZod } from '../../../mcp/registration.js';
import { isSdkSchema, zodPaths } from '../values.js';
import { ALLOW_LIST, NOTHING, objectOf } from './allow-list.js';
import { constantOf, literalOf } from './constants.js';
import { type Arguments, type Fields, MAY_BE_LEFT_OUT, type Model, type Sort } from './model.js';

// Reads code against the allow-list. Whatever is unknown, or may be one of several things, is `undefined`: not proven.

const models = new WeakMap<Call, Model | undefined>();
const NO_RECEIVER: Model = { kind: 'any', fits: NOTHING };
const SDK_SCHEMA: Model = { kind: 'object', fits: NOTHING, fields: new Map() };

export function modelOfCall(call: Call): Model | undefined {
  if (models.has(call)) return models.get(call);
  // A schema that is built from itself meets this entry.
  models.set(call, undefined);
  const model = applyConstruct(call);
  models.set(call, model);
  return model;
}

/** The name of the zod function that a call is of; `undefined` for a method of a schema. */
export function makerName(call: Call): string | undefined {
  const [path, other] = zodPaths(call.callee);
  return path && !other && /^(coerce\.)?\w+$/.test(path) ? path : undefined;
}

function applyConstruct(call: Call): Model | undefined {
  const [maker, receiver] = [makerName(call), receiverOf(call)];
  const before = maker ? NO_RECEIVER : receiver && modelOf(receiver);
  if (!before || is(call, 'NewExpression')) return undefined;
  const given = call.arguments;
  const construct = ALLOW_LIST.find(
    ({ name, on, takes }) =>
      (maker ? name === maker && on.length === 0 : name === calleeName(call) && on.includes(before.kind)) &&
      given.length <= takes.length &&
      takes.slice(given.length).every((sort) => MAY_BE_LEFT_OUT.includes(sort)),
  );
  const values = construct?.takes.map((sort, index) => (given[index] ? READERS[sort](given[index]) : null));
  return (values?.every((value) => value !== undefined) && construct?.gives(before, ...values)) || undefined;
}

function soleSourceOf(node: Node): Value | undefined {
  const [only, second] = sourcesOf(node);
  return second ? undefined : only;
}

export function modelOf(node: Node): Model | undefined {
  const inner = unwrap(node);
  if (isCall(inner) && zodPaths(inner.callee).length > 0) return modelOfCall(inner);
  const value = soleSourceOf(node);
  return value && modelOfValue(value);
}

function modelOfValue(value: Value): Model | undefined {
  // The SDK's own schemas move with the SDK, whatever is done here.
  if (value.kind === 'external' && isSdkSchema(value) && !value.origin) return SDK_SCHEMA;
  if (value.kind !== 'external' || !isCall(value.origin)) return undefined;
  const { library, path, origin } = value;
  const [inner] = origin.arguments;
  if (library === MCP && path === 'completable()') return inner && modelOf(inner);
  if (!isZod(value) && !path.startsWith('completable().')) return undefined;
  const field = /\(\)\.shape\.([\w$]+)$/.exec(path)?.[1];
  if (field) return modelOfCall(origin)?.fields?.get(field);
  return path.endsWith('()') ? modelOfCall(origin) : undefined;
}

const opened = new WeakSet<Node>();

function fieldsOfValue(value: Value | undefined): Fields | undefined {
  if (value && isZod(value) && value.path.endsWith('().shape') && isCall(value.origin))
    return modelOfCall(value.origin)?.fields;
  const literal = value?.kind === 'written' ? value.node : undefined;
  if (!is(literal, 'ObjectExpression') || opened.has(literal)) return undefined;
  opened.add(literal);
  const groups = literal.properties.map((property): Fields | undefined => {
    if (is(property, 'SpreadElement')) return fieldsOfValue(soleSourceOf(property.argument));
    const [key, model] = [keyOf(property), is(property, 'ObjectProperty') ? modelOf(property.value) : undefined];
    return key !== undefined && model ? new Map([[key, model]]) : undefined;
  });
  opened.delete(literal);
  return groups.every((group) => group !== undefined) ? new Map(groups.flatMap((group) => [...group])) : undefined;
}

/** The object that the SDK ends up with, whether it is given one or a shape. */
export function registeredModel(value: Value): Model | undefined {
  const fields = fieldsOfValue(value);
  const model = fields ? objectOf(fields) : modelOfValue(value);
  return model && model.kind === 'object' ? model : undefined;
}

/** The keys of an object that is written out in a call, if its properties all pass a test. */
function keysWhere(node: Node, passes: (key: string, value: Node) => boolean): string[] | undefined {
  if (!is(node, 'ObjectExpression')) return undefined;
  const keys = node.properties.map((property) =>
    is(property, 'ObjectProperty') && passes(keyOf(property) ?? '', property.value) ? keyOf(property) : undefined,
  );
  return keys.every((key) => key !== undefined) ? keys : undefined;
}

const isText = (node: Node): boolean => is(literalOf(node), 'StringLiteral', 'TemplateLiteral');
const onlyIf = (holds: unknown): null | undefined => (holds ? null : undefined);

const READERS: { readonly [Name in Sort]: (node: Node) => Arguments[Name] | undefined } = {
  text: (node) => onlyIf(!is(node, 'SpreadElement')),
  message: (node) => onlyIf(isText(node) || keysWhere(node, (key, value) => key === 'message' && isText(value))),
  options: (node) =>
    onlyIf(keysWhere(node, (key, value) => /^(required|invalid_type)_error$/.test(key) && isText(value))),
  number(node) {
    const value = constantOf(node);
    return typeof value === 'number' ? value : undefined;
  },
  pattern: (node) => onlyIf(is(literalOf(node), 'RegExpLiteral')),
  constant: constantOf,
  strings(node) {
    const value = constantOf(node);
    return Array.isArray(value) && value.every((item) => typeof item === 'string') ? value : undefined;
  },
  mask: (node) => keysWhere(node, (_, value) => constantOf(value) === true),
  schema: modelOf,
  schemas(node) {
    const members = is(node, 'ArrayExpression') ? node.elements.map((item) => (item ? modelOf(item) : undefined)) : [];
    return members.every((member) => member !== undefined) ? members : undefined;
  },
  shape: (node) => fieldsOfValue(soleSourceOf(node)),
};
