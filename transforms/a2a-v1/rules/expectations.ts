import { fileOf, type SourceFile } from '../../kit/source-file.js';
import {
  callOf,
  closest,
  is,
  isCall,
  isNamed,
  keyOf,
  MEMBERS,
  memberOn,
  type Node,
  unwrap,
  userOf,
  within,
} from '../../kit/syntax.js';
import { takenIn } from '../model/reads.js';
import { claimOf } from '../model/shapes.js';
import { styled } from '../rewrite.js';

// What tests expect of values that differ in 1.x though the code that makes them is right.

/** A test that expected a field to be left out now expects it empty. False if the read is no test's subject. */
export function expectEmpty(read: Node, empty: string): boolean {
  const expectation = userOf(read);
  if (!isCall(expectation) || !isNamed(expectation.callee, 'expect')) return false;
  const first = memberOn(expectation);
  const matcher = first && keyOf(first) === 'not' ? memberOn(first) : first;
  const call = matcher && callOf(matcher);
  if (!matcher || !call) return false;
  const [expected] = call.arguments;
  if (keyOf(matcher) === 'toBeUndefined') {
    const file = fileOf(read);
    const optional = is(unwrap(read), 'OptionalMemberExpression') ? ` ?? ${styled(file, empty)}` : '';
    if (optional) file.wrap(read, '', optional);
    file.replace({ start: matcher.property.start, end: call.end }, `toEqual(${styled(file, empty)})`);
    return true;
  }
  return expected !== undefined && is(expected, 'StringLiteral', 'TemplateLiteral');
}

/** A test that fetches the card gets it from the compatibility layer, which words the version differently. */
export function reportExpectedVersion(file: SourceFile): void {
  for (const version of file.find('StringLiteral').filter(({ value }) => /^0\.[23]\.\d+$/.test(value))) {
    const statement = closest(version, 'ExpressionStatement');
    const card = closest(version, 'ObjectExpression');
    const isRewritten =
      claimOf(card) || (statement && within(statement, ...MEMBERS).some((member) => takenIn(file).has(member)));
    if (statement && !isRewritten && /^(expect|assert)\b.*\bprotocolVersion\b/s.test(file.textOf(statement)))
      file.followUp(version, 'check', 'The card that 0.3 callers are served now says `protocolVersion: "0.3"`.');
  }
}
