import type * as t from '@babel/types';
import { annotationOf, childrenOf, is, isClass, isFunction, keyOf, type Node } from '../../syntax/nodes.js';
import { boundBy } from '../../syntax/scope.js';
import { returnedBy } from './calls.js';
import type { Flow } from './flow.js';
import { reopened } from './frames.js';
import { exportNames, exportOf, wholeExport } from './modules.js';
import { asProperty, isOutside } from './outside.js';
import { instancesOf, typeMembers, typeValues } from './types.js';
import { UNKNOWN, type Value } from './values.js';

export function memberOf(flow: Flow, owner: Value, key: string): readonly Value[] {
  const givenBack = isOutside(flow, owner) ? flow.facts.givenOutside(asProperty(key)) : [];
  if (givenBack.length > 0) return givenBack;
  const stored = (): Value[] => flow.facts.storedIn(owner, key).flatMap((node) => flow.sources(node));
  const mixedIn = (): Value[] =>
    flow.facts
      .mixedInto(owner)
      .flatMap((node) =>
        flow.member(is(node, 'SpreadElement') ? iterated(flow, node.argument) : flow.sources(node), key),
      );
  return asReturned(flow, owner, () => [...stored(), ...mixedIn(), ...declaredMember(flow, owner, key)]);
}

/** Reads a literal within the call that returned it, if it is bound to one. */
function asReturned(flow: Flow, owner: Value, read: () => readonly Value[]): readonly Value[] {
  return owner.kind === 'written' && owner.frame ? flow.inFrame(reopened(owner.frame), read) : read();
}

function declaredMember(flow: Flow, owner: Value, key: string): readonly Value[] {
  const index = /^\d+$/.test(key) ? Number(key) : undefined;
  switch (owner.kind) {
    case 'external':
      return [flow.values.step(owner, index === undefined ? `.${key}` : '[]')];
    case 'module':
      return exportOf(flow, owner.file, key, 'value');
    case 'collection':
      if (index !== undefined && owner.slots) return owner.slots[index] ?? [];
      return key === 'length' ? [] : owner.items();
    case 'described':
      return typeMembers(flow, owner.node, key);
    case 'instance': {
      // `this.run()` in a base class may reach any override.
      const overrides = flow.facts
        .subclassesOf(owner.node)
        .flatMap((subclass) => classMember(flow, subclass, key, false) ?? []);
      const own = classMember(flow, owner.node, key, false);
      return [...overrides, ...(own ?? flow.member(directBases(flow, owner.node), key))];
    }
    case 'written': {
      const { node } = owner;
      if (isClass(node))
        return (
          classMember(flow, node, key, true) ?? flow.member(node.superClass ? flow.sources(node.superClass) : [], key)
        );
      if (isFunction(node) && key === 'prototype') return [flow.values.described(node)];
      if (is(node, 'ObjectExpression')) return objectMember(flow, node, key);
      if (is(node, 'TSEnumDeclaration')) {
        const member = node.members.find(({ id }) => is(id, 'Identifier') && id.name === key);
        return member?.initializer ? flow.sources(member.initializer) : [flow.values.described(node)];
      }
      if (!is(node, 'ArrayExpression') || index === undefined) return [];
      const element = node.elements.some((item) => is(item, 'SpreadElement')) ? undefined : node.elements[index];
      return element ? flow.sources(element) : flow.elements([owner]);
    }
    default:
      return [owner];
  }
}

function propertyValues(flow: Flow, property: Node): readonly Value[] {
  if (isFunction(property))
    return 'kind' in property && property.kind === 'get' ? returnedBy(flow, property) : flow.sources(property);
  const annotation = annotationOf(property);
  const value = is(property, 'ObjectProperty', 'ClassProperty', 'ClassPrivateProperty', 'ClassAccessorProperty')
    ? property.value
    : undefined;
  return [...(annotation ? typeValues(flow, annotation) : []), ...(value ? flow.sources(value) : [])];
}

function objectMember(flow: Flow, object: t.ObjectExpression, key: string): Value[] {
  let found: Value[] = [];
  for (const property of object.properties.toReversed()) {
    // In a large repository there can be more values than `push` takes arguments.
    if (is(property, 'SpreadElement')) found = found.concat(flow.member(flow.sources(property.argument), key));
    else if ((keyOf(property) ?? flow.string(property.key)) === key)
      return [...found, ...propertyValues(flow, property)];
  }
  return found;
}

/** Undefined when the class itself does not declare the member. */
function classMember(flow: Flow, node: t.Class, key: string, isStatic: boolean): readonly Value[] | undefined {
  const members = node.body.body.filter(
    (member) => keyOf(member) === key && ('static' in member && member.static === true) === isStatic,
  );
  if (members.length > 0) return members.flatMap((member) => propertyValues(flow, member));
  const parameter = constructorOf(node)
    ?.params.filter((param) => is(param, 'TSParameterProperty'))
    .flatMap(boundBy)
    .find(({ name }) => name === key);
  return parameter && !isStatic ? flow.sources(parameter) : undefined;
}

export function constructorOf(node: t.Class): t.ClassMethod | undefined {
  return node.body.body.filter((member) => is(member, 'ClassMethod')).find(({ kind }) => kind === 'constructor');
}

function directBases(flow: Flow, node: t.Class): readonly Value[] {
  return node.superClass ? instancesOf(flow, flow.sources(node.superClass), node) : [];
}

/** An instance of each class that a class extends, however indirectly. */
export function basesOf(flow: Flow, node: t.Class): readonly Value[] {
  return flow.ask(node, 'bases', () =>
    directBases(flow, node).flatMap((base) => (base.kind === 'instance' ? [base, ...basesOf(flow, base.node)] : base)),
  );
}

/** What iterating over a value, or reading it by a computed key, may give. */
export const elementsOf = (flow: Flow, owner: Value): readonly Value[] =>
  asReturned(flow, owner, () => heldIn(flow, owner));

function heldIn(flow: Flow, owner: Value): readonly Value[] {
  const stored = flow.facts.storedIn(owner).flatMap((node) => flow.sources(node));
  if (owner.kind === 'collection') return [...stored, ...owner.items()];
  if (owner.kind === 'external') return [...stored, flow.values.step(owner, '[]')];
  if (owner.kind === 'described') return [...stored, ...typeMembers(flow, owner.node)];
  if (owner.kind === 'module') {
    const named = exportNames(flow, owner.file).flatMap((name) => exportOf(flow, owner.file, name, 'value'));
    return [...named, ...flow.elements(wholeExport(flow, owner.file))];
  }
  if (owner.kind !== 'written') return owner.kind === 'unknown' ? [owner] : UNKNOWN;
  const { node } = owner;
  const parts = is(node, 'ArrayExpression', 'ObjectExpression') ? childrenOf(node) : [];
  const listed = parts.flatMap((part) => {
    if (is(part, 'SpreadElement')) return iterated(flow, part.argument);
    return is(part, 'ObjectProperty', 'ObjectMethod') ? propertyValues(flow, part) : flow.sources(part);
  });
  return [...stored, ...listed];
}

/** What a loop over an expression, or a spread of it, gets. */
export function iterated(flow: Flow, node: Node): Value[] {
  const owners = flow.sources(node);
  const maps = owners.filter((owner) => owner.kind === 'collection' && owner.keyed);
  const items = flow.elements(owners.filter((owner) => !maps.includes(owner)));
  return maps.length > 0 ? [...items, pair(flow, node, flow.elements(maps))] : items;
}

export function pair(flow: Flow, origin: Node, second: readonly Value[]): Value {
  return { kind: 'collection', slots: [[flow.values.described(origin)], second], items: () => second };
}
