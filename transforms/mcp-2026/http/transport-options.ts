import type { Code } from '../../kit/edits.js';
import { is, isMember, isUndefined, keyOf, type Node, unwrap, valueAt } from '../../kit/js/syntax/nodes.js';
import { fileOf, type SourceFile } from '../../kit/js/syntax/source-file.js';
import type { Entry } from '../entries/find.js';
import { fileAndLineOf, noRoute } from '../entries/refusal.js';
import { copiedCode } from '../rewrite/move.js';
import { isSdk } from '../sdk.js';
import { outerNamesIn } from '../syntax/bindings.js';

export interface TransportOptions {
  readonly sessions: boolean;
  /** Whether the SDK's own path for 2025 clients does all that this transport does. */
  readonly plain: boolean;
  readonly limitsBody: boolean;
  /** Whether it takes a body of any size, where the SDK would stop at 4 MiB. */
  readonly takesAnyBody?: boolean;
  /** The Host and Origin checks that the transport makes, and the 2026 handler does not. */
  readonly protection?: { readonly enabled: Node; readonly hosts?: Node; readonly origins?: Node };
}

export const ANY_SIZE = 'Number.MAX_SAFE_INTEGER';

const isOff = (value: Node | undefined): boolean =>
  !value || isUndefined(value) || (is(value, 'BooleanLiteral') && !value.value);

export function transportOptionsOf({ transport }: Entry): TransportOptions {
  const { flow } = fileOf(transport).project;
  if (!isSdk(transport.callee, /Transport$/))
    throw noRoute('The transport is a subclass, whose changes 2026 requests would pass by');
  const [argument] = transport.arguments;
  if (!argument) return { sessions: false, plain: true, limitsBody: false };
  const sources = flow.sources(argument).filter((value) => value.kind === 'written' || value.kind === 'unknown');
  const [object] = flow.written(argument, 'ObjectExpression');
  const changed = sources.some((value) => flow.facts.storedIn(value).length > 0);
  if (!object || sources.length > 1 || changed || object.properties.some((property) => keyOf(property) === undefined))
    throw noRoute(
      `The options at ${fileAndLineOf(argument)} cannot all be read, and may hold Host or Origin checks that the 2026 handler does not make`,
    );

  const option = (key: string): Node | undefined => (isOff(valueAt(object, key)) ? undefined : valueAt(object, key));
  const [enabled, hosts, origins] = ['enableDnsRebindingProtection', 'allowedHosts', 'allowedOrigins'].map(option);
  const limit = option('maxRequestBodySize');
  const takesAnyBody = limit !== undefined && fileOf(limit).textOf(limit) === ANY_SIZE;
  return {
    sessions: option('sessionIdGenerator') !== undefined,
    plain: object.properties.every((property) => !option(keyOf(property) ?? '')),
    limitsBody: limit !== undefined && !takesAnyBody,
    takesAnyBody,
    protection: enabled && (hosts || origins) ? { enabled, hosts, origins } : undefined,
  };
}

export const protectionNeeds = ({ protection }: TransportOptions): Node[] =>
  outerNamesIn(Object.values(protection ?? {}).filter((node) => node !== undefined));

/** The condition under which the transport answers 403: headers must match a list exactly, and an empty list allows all. */
export function forbiddenWhen(
  file: SourceFile,
  { protection }: TransportOptions,
  header: (name: string) => string,
  indent: string,
): Code[] {
  if (!protection) return [];
  const operand = (node: Node): Code => {
    const simple = is(node, 'Identifier', 'ArrayExpression', 'CallExpression') || isMember(node);
    return simple ? copiedCode(file, node, indent) : ['(', copiedCode(file, node, indent), ')'];
  };
  const lacks = (list: Node, name: string): Code => {
    const literal = unwrap(list);
    const filled = is(literal, 'ArrayExpression') && literal.elements.some((element) => !is(element, 'SpreadElement'));
    const value = `${header(name)} ?? ${file.quote('')}`;
    return filled
      ? ['!', operand(list), `.includes(${value})`]
      : [operand(list), '?.length && !', operand(list), is(literal, 'Identifier') ? '' : '?', `.includes(${value})`];
  };
  const { enabled, hosts, origins } = protection;
  const on = is(enabled, 'BooleanLiteral') ? '' : [operand(enabled), ' && '];
  return [
    ...(hosts ? [[on, lacks(hosts, 'host')]] : []),
    ...(origins ? [[on, `${header('origin')} && `, lacks(origins, 'origin')]] : []),
  ];
}
