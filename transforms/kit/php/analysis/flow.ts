import { documentedClasses } from '../syntax/doc-types.js';
import { classesInType, classNamed, declaredName, enclosingClass, resolveName, shortName } from '../syntax/names.js';
import {
  CALLS,
  child,
  closest,
  descendants,
  FUNCTIONS,
  field,
  hasModifier,
  is,
  isCallableReference,
  METHOD_CALLS,
  nameOf,
  nodesIn,
  operatorOf,
  PROPERTY_READS,
  returnsOf,
} from '../syntax/nodes.js';
import type { PhpNode } from '../syntax/parse.js';
import { occurrencesOf, valueWrittenAt } from '../syntax/variables.js';
import type { Declarations } from './declarations.js';
import { type Memo, recursiveMemo } from './memo.js';

/** What is known of a library's classes, whose source is not at hand. */
export interface Library {
  readonly parents: Readonly<Record<string, string>>;
  /** By class, then by method or `$property`: the class of the result. */
  readonly results: Readonly<Record<string, Readonly<Record<string, string>>>>;
}

/** Follows values without regard to the order of statements. An array stands for its elements. */
export interface Flow {
  /** Every expression that the value may come from. One that cannot be seen through is given as it is. */
  origins(node: PhpNode | undefined): PhpNode[];
  /** The classes that `new`, a type hint, a docblock or the library says the value has. */
  classesOf(node: PhpNode | undefined): string[];
  /** The classes on which a method is called or a property is read. */
  receiverOf(member: PhpNode): string[];
  /** The repository's own functions and methods that a call may run. */
  calleesOf(call: PhpNode): PhpNode[];
}

/** One step back from a value. It is `open` when the value may also come from somewhere that is not to be seen. */
interface Step {
  readonly from: readonly (PhpNode | undefined)[];
  readonly open?: boolean;
}

const OPAQUE: Step = { from: [], open: true };
const PROPERTY_USES = [...PROPERTY_READS, 'scoped_property_access_expression'];

export function createFlow(declarations: Declarations, library: Library): Flow {
  function trace(start: PhpNode | undefined): { visited: PhpNode[]; origins: PhpNode[] } {
    const visited = new Set(start ? [start] : []);
    const origins: PhpNode[] = [];
    for (const node of visited) {
      const { from, open } = step(node);
      if (open) origins.push(node);
      for (const source of from) if (source) visited.add(source);
    }
    return { visited: [...visited], origins };
  }

  function step(node: PhpNode): Step {
    if (is(node, ...CALLS)) return through(isCallableReference(node) ? [] : calleesOf(node));
    if (is(node, ...PROPERTY_USES)) return propertyRead(node);
    switch (node.type) {
      case 'variable_name':
        return through(occurrencesOf(node).flatMap((place) => valueWrittenAt(place) ?? []));
      case 'parenthesized_expression':
      case 'subscript_expression':
        return { from: [node.children[0]] };
      case 'assignment_expression':
      case 'const_element':
        return { from: [node.children.at(-1)] };
      case 'array_creation_expression':
        return { from: node.children.map((element) => element.children.at(-1)) };
      case 'conditional_expression':
        return { from: [field(node, 'body') ?? field(node, 'condition'), field(node, 'alternative')] };
      case 'match_expression':
        return { from: field(node, 'body')?.children.map((arm) => field(arm, 'return_expression')) ?? [] };
      case 'binary_expression':
        return operatorOf(node) === '??' ? { from: node.children } : OPAQUE;
      case 'null':
      case 'throw_expression':
        return { from: [] };
      case 'class_constant_access_expression': {
        const owner = node.children[0]?.text === 'static' ? undefined : classNamed(node.children[0]);
        return through(owner ? [declarations.constant(owner, node.children[1]?.text ?? '') ?? []].flat() : []);
      }
      case 'name':
        return through(
          nodesIn([node.file], 'const_element').filter(
            (other) => other.children[0]?.text === node.text && !enclosingClass(other),
          ),
        );
      case 'property_element':
        return { from: [field(node, 'default_value')], open: !hasModifier(node.parent, 'private', 'readonly') };
      case 'function_definition':
        return { from: returnsOf(node) };
      case 'method_declaration':
        return { from: returnsOf(node), open: canBeOverridden(node) };
      default:
        return OPAQUE;
    }
  }

  function propertyRead(read: PhpNode): Step {
    const name = propertyName(read);
    const declared = receiverOf(read).flatMap((owner) => declarations.property(owner, name) ?? []);
    const writes = [read, ...declared]
      .flatMap((node) => descendants(enclosingClass(node)))
      .filter((node) => is(node, ...PROPERTY_USES) && propertyName(node) === name && isOwn(node))
      .flatMap((place) => valueWrittenAt(place) ?? []);
    return declared.length > 0 ? { from: [...declared, ...writes] } : { from: isOwn(read) ? writes : [], open: true };
  }

  function statedClasses(node: PhpNode): string[] {
    if (is(node, ...METHOD_CALLS)) return libraryResults(node, nameOf(node));
    if (is(node, ...PROPERTY_READS)) return libraryResults(node, propertyName(node));
    const fn = closest(node, ...FUNCTIONS);
    switch (node.type) {
      case 'object_creation_expression': {
        const anonymous = child(node, 'anonymous_class');
        return [anonymous ? declaredName(anonymous) : (classNamed(node.children[0]) ?? [])].flat();
      }
      case 'variable_name': {
        const own = enclosingClass(node);
        if (node.text === '$this') return own ? [declaredName(own)] : [];
        return occurrencesOf(node).flatMap((place) =>
          place.field === 'left' ? documentedClasses(place.parent?.parent, 'var', node.text) : [],
        );
      }
      case 'simple_parameter':
      case 'variadic_parameter':
      case 'property_promotion_parameter':
      case 'catch_clause':
        return [...classesInType(field(node, 'type')), ...documentedClasses(fn, 'param', nameOf(node))];
      case 'property_element':
        return [...classesInType(field(node.parent, 'type')), ...documentedClasses(node.parent, 'var', nameOf(node))];
      case 'function_definition':
      case 'method_declaration':
        return [...classesInType(field(node, 'return_type')), ...documentedClasses(node, 'return')];
      default:
        return [];
    }
  }

  function libraryResults(member: PhpNode, name: string): string[] {
    const receivers = receiverOf(member);
    return Object.entries(library.results).flatMap(([owner, results]) => {
      const result = Object.entries(results).find(([key]) => key.toLowerCase() === name.toLowerCase())?.[1];
      const matching = receivers.filter((receiver) => declarations.isA(receiver, owner));
      if (result === undefined || matching.length === 0) return [];
      return result === owner ? matching : [result];
    });
  }

  const settledClasses: Memo<PhpNode, string> = recursiveMemo((node) => {
    // Working up from the start of a chain of calls keeps the recursion shallow, however long the chain is.
    const chain: PhpNode[] = [];
    for (let link = field(node, 'object'); link && !settledClasses.has(link); link = field(link, 'object'))
      chain.push(link);
    for (const link of chain.reverse()) settledClasses.get(link);
    return [...new Set(trace(node).visited.flatMap(statedClasses))];
  });

  function classesOf(node: PhpNode | undefined): string[] {
    return node ? settledClasses.get(is(node, 'variable_name') ? (occurrencesOf(node)[0] ?? node) : node) : [];
  }

  function receiverOf(member: PhpNode): string[] {
    const named = classNamed(field(member, 'scope'));
    return named ? [named] : classesOf(field(member, 'object') ?? field(member, 'scope'));
  }

  function calleesOf(call: PhpNode): PhpNode[] {
    if (is(call, ...METHOD_CALLS))
      return receiverOf(call).flatMap((owner) => declarations.method(owner, nameOf(call)) ?? []);
    const written = field(call, 'function')?.text ?? '';
    // A function that its namespace lacks is looked for among the global ones.
    const found =
      declarations.functionNamed(resolveName(written, call)) ?? declarations.functionNamed(shortName(written));
    return found ? [found] : [];
  }

  return { origins: (node) => trace(node).origins, classesOf, receiverOf, calleesOf };
}

const through = (sources: readonly PhpNode[]): Step => (sources.length > 0 ? { from: sources } : OPAQUE);

const propertyName = (read: PhpNode): string => (is(read, ...PROPERTY_READS) ? `$${nameOf(read)}` : nameOf(read));

const isOwn = (read: PhpNode): boolean => /^(?:\$this|self|static)$/i.test(read.children[0]?.text ?? '');

const canBeOverridden = (method: PhpNode): boolean =>
  !hasModifier(method, 'private', 'final') && !hasModifier(enclosingClass(method), 'final');
