import ts from 'typescript';
import { descendants } from '../../verify/checks/types/imports.js';
import { mayFit } from './may-fit.js';
import { membersOf, type Name, plainName } from './names.js';
import type { Scene } from './repair.js';
import { hasBody, isVariable, returnsOf, sourcesOf, valuesAround } from './sources.js';

/** What is asked of a value. Promises are looked through. */
interface Want {
  readonly expected: ts.Type;
  /** For where `expected` has no name of its own: `Tool['inputSchema']`. */
  readonly name?: Name;
  /** Whether it is a changed dependency that asks. */
  readonly isOwned: boolean;
  /** How many properties, elements and results deep it lies in the whole value. */
  readonly depth: number;
}

/** One node on the way from an error to its cause. With `isResult`, it stands for what the function returns. */
export interface Link extends Want {
  readonly node: ts.Node;
  readonly actual: ts.Type;
  readonly isResult?: boolean;
  readonly isPromise: boolean;
}

/** From the value that the compiler refuses to a part of it that does not fit, though all of that part's own parts do. */
export interface Misfit {
  readonly links: readonly Link[];
  readonly last: Link;
}

const MOST_LINKS = 40;
/** Values that share their parts could otherwise be unfolded for ever. */
const MOST_VISITS = 5000;

export const isLiteral = (node: ts.Node): boolean =>
  ts.isStringLiteralLike(node) ||
  ts.isNumericLiteral(node) ||
  [ts.SyntaxKind.TrueKeyword, ts.SyntaxKind.FalseKeyword].includes(node.kind);

/** Follows a value that does not fit back through literals, variables and the repository's functions. */
export function misfitsAt(underlined: ts.Node, scene: Scene): Misfit[] {
  const { checker, names } = scene;
  const typeAt = (node: ts.Node): ts.Type => checker.getWidenedType(checker.getTypeAtLocation(node));
  let visits = 0;

  function visit(node: ts.Node, want: Want, outer: readonly Link[], type = typeAt(node), isResult = false): Misfit[] {
    const [actual, asked] = [
      checker.getAwaitedType(type) ?? type,
      checker.getAwaitedType(want.expected) ?? want.expected,
    ];
    const isRepeat = outer.some((link) => link.node === node && link.isResult === isResult);
    if (isRepeat || checker.isTypeAssignableTo(actual, asked)) return [];
    const expected = memberFor(node, actual, asked, checker);
    const publicName = names.of(checker.getNonNullableType(asked)) ?? names.of(expected);
    const isOwned =
      want.isOwned || publicName !== undefined || names.owns(expected.getCallSignatures()[0]?.declaration);
    const name = publicName ?? plainName(asked, checker) ?? want.name;
    const link = { node, actual, expected, name, isOwned, depth: want.depth, isResult, isPromise: actual !== type };
    const links = [...outer, link];
    const inner = links.length < MOST_LINKS && ++visits < MOST_VISITS ? partsOf(link, asked, links) : [];
    return inner.length > 0 ? inner : [{ links, last: link }];
  }

  function partsOf(link: Link, asked: ts.Type, links: readonly Link[]): Misfit[] {
    const { node, expected, actual, isOwned, name } = link;
    const same = { ...link, expected: asked };
    const part = (type: ts.Type, key?: string): Want => {
      const whole = name && (checker.getNonNullableType(asked) === asked ? name : ['NonNullable<', ...name, '>']);
      return {
        expected: type,
        isOwned,
        depth: link.depth + 1,
        name: key && whole ? [...whole, `[${key}]`] : undefined,
      };
    };
    const resultOf = (fn: ts.Node | undefined, want: Want): Misfit[] => {
      const isPlain = hasBody(fn) && scene.isEditable(fn) && !fn.typeParameters && !fn.asteriskToken;
      const signature = isPlain && checker.getSignatureFromDeclaration(fn);
      return signature ? visit(fn, want, links, signature.getReturnType(), true) : [];
    };

    if (hasBody(node)) {
      if (link.isResult) return node.type ? [] : returnsOf(node).flatMap((value) => visit(value, same, links));
      const result = expected.getCallSignatures()[0]?.getReturnType();
      return result ? resultOf(node, part(result)) : [];
    }
    if (ts.isObjectLiteralExpression(node)) {
      return node.properties.flatMap((property) => {
        const key = keyOf(property);
        const [own, wanted] = [actual.getProperty(key), expected.getProperty(key)];
        if (!own || !wanted) return [];
        const want = part(checker.getTypeOfSymbol(wanted), JSON.stringify(key));
        return visit(valueIn(property), want, links, checker.getTypeOfSymbol(own));
      });
    }
    const element = expected.getNumberIndexType();
    if (ts.isArrayLiteralExpression(node) && element) {
      return node.elements.flatMap((item) => {
        if (ts.isSpreadElement(item)) return visit(item.expression, same, links);
        return visit(item, part(element, 'number'), links, isLiteral(item) ? actual.getNumberIndexType() : undefined);
      });
    }
    const sources = sourcesOf(node, scene);
    // A variable without a first value is `any` where it is declared, and has its real type where it is read.
    const typeOf = (source: ts.Node): ts.Type | undefined =>
      isVariable(source) && !source.initializer ? actual : undefined;
    if (sources.length > 0 || !ts.isCallExpression(node))
      return sources.flatMap((source) => visit(source, same, links, typeOf(source)));
    const [callback] = node.arguments;
    if (element && callback && /\.map$/.test(node.expression.getText()))
      return resultOf(typeAt(callback).getCallSignatures()[0]?.declaration, part(element, 'number'));
    return resultOf(checker.getResolvedSignature(node)?.declaration, same);
  }

  for (const value of valuesAround(underlined)) {
    const expected = checker.getContextualType(value);
    const call = ts.isCallOrNewExpression(value.parent) ? checker.getResolvedSignature(value.parent) : undefined;
    const found = expected ? visit(value, { expected, depth: 0, isOwned: names.owns(call?.declaration) }, []) : [];
    if (found.length > 0) return found.map((misfit) => withWrittenNames(misfit, checker));
  }
  return [];
}

function keyOf({ name }: ts.ObjectLiteralElementLike): string {
  return name && 'text' in name ? name.text : '';
}

function valueIn(property: ts.ObjectLiteralElementLike): ts.Node {
  if (ts.isPropertyAssignment(property)) return property.initializer;
  return ts.isShorthandPropertyAssignment(property) ? property.name : property;
}

/** The member of a union that a value is meant to be: by its literals, then by the properties that they share. */
export function memberFor(node: ts.Node, actual: ts.Type, union: ts.Type, checker: ts.TypeChecker): ts.Type {
  const members = membersOf(checker.getNonNullableType(union));
  if (!members.some(({ flags }) => flags & (ts.TypeFlags.Object | ts.TypeFlags.Intersection))) return union;
  const literals = ts.isObjectLiteralExpression(node) ? node.properties.filter((each) => isLiteral(valueIn(each))) : [];
  const agrees = (member: ts.Type): boolean =>
    literals.every((property) => {
      const wanted = member.getProperty(keyOf(property));
      const given = checker.getTypeAtLocation(valueIn(property));
      return !wanted || checker.isTypeAssignableTo(given, checker.getTypeOfSymbol(wanted));
    });
  const keys = membersOf(actual).flatMap((each) => each.getProperties().map(({ name }) => name));
  const score = (member: ts.Type): number =>
    (agrees(member) ? 2000 : 0) +
    (mayFit(checker, actual, member) ? 1000 : 0) +
    [...new Set(keys)].filter((key) => member.getProperty(key)).length;
  const [best] = members.map((member) => ({ member, score: score(member) })).sort((a, b) => b.score - a.score);
  return best?.member ?? union;
}

/** Names a property that has no public name by the annotation that asks for its object: `Entry<Shape>['handler']`. */
function withWrittenNames({ links, last }: Misfit, checker: ts.TypeChecker): Misfit {
  const named = links.map((link, index) => {
    const [owner, { parent }] = [links[index - 1], link.node];
    if (link.name || !owner || !ts.isObjectLiteralElementLike(parent)) return link;
    const annotations: ts.Node[] = [];
    for (let at: ts.Node | undefined = parent; at; at = at.parent)
      if ((ts.isFunctionLike(at) || ts.isVariableDeclaration(at)) && at.type) annotations.push(...descendants(at.type));
    const written = annotations
      .filter(ts.isTypeReferenceNode)
      .find((reference) => checker.getTypeFromTypeNode(reference) === owner.expected);
    return written ? { ...link, name: [written.getText(), `[${JSON.stringify(keyOf(parent))}]`] } : link;
  });
  return { links: named, last: named.at(-1) ?? last };
}
