import type ts from 'typescript';
import { shortened } from '../../../report/plain-text.js';

const TYPE_LENGTH = 60;
const SENTENCE_LENGTH = 300;
const NO_OVERLOAD = 2769;
const MISMATCH = /^(?:Argument of type|Type) '(.+?)' is not assignable to (?:parameter of )?type '(.+?)'(?:\.| with )/;
const MISSING = /^Property '(.+?)' is missing in type '.+' but required in type '(.+)'\.$/;
const MANY_MISSING = /^Type '.+' is missing the following properties from type '(.+)': (.+?)\.?$/;
const READ_ONLY = /' is 'readonly' and cannot be assigned/;
const STEP = /^(?:Types of property|The types of|The types returned by|Property) '(.+?)' (?:are|is) incompatible/;

/** One sentence for the compiler's chain of reasons: where in the value it ends, and the two types that differ there. */
export function plainMessage({ messageText, code }: ts.Diagnostic, root: string): string {
  const chain = typeof messageText === 'string' ? [messageText] : reasonsOf(messageText);
  const lines = chain.map((line) =>
    line
      .replaceAll('`', "'")
      .replace(/import\("[^"]*"[^)]*\)\./g, '')
      .replaceAll(`${root}/`, ''),
  );
  const last = lines.at(-1) ?? '';
  const path = lines.flatMap((line) => STEP.exec(line)?.[1] ?? []).join('.');
  const parameter = lines.map((line) => /^Types of parameters '(.+?)' and/.exec(line)?.[1]).findLast(Boolean);
  const whole = parameter ? `What is passed for ${type(parameter)}` : 'The value';
  const subject = path ? type(path) : whole;

  const [, given, wanted] = MISMATCH.exec(last) ?? [];
  if (given && wanted) return `${subject} is ${type(given)}, where ${type(wanted)} is expected.`;
  const [, property, owner] = MISSING.exec(last) ?? [];
  if (property && owner) return `${subject} lacks ${type(property)}, which ${type(owner)} requires.`;
  const [, target, properties] = MANY_MISSING.exec(last) ?? [];
  if (target && properties) return `${subject} lacks ${type(properties)}, which ${type(target)} requires.`;

  if (READ_ONLY.test(last)) return `${subject} is read-only, where a plain array is expected.`;

  const isAboutFit = code === NO_OVERLOAD || MISMATCH.test(lines[0] ?? '');
  const sentence = (isAboutFit ? last : lines[0]) ?? '';
  return shortened(
    sentence.replace(/(?<!\w)'(.+?)'(?![\w'])/g, (_, quoted: string) => type(quoted)),
    SENTENCE_LENGTH,
  );
}

/** Of several overloads, the one that came nearest has the longest chain. */
function reasonsOf({ messageText, next = [] }: ts.DiagnosticMessageChain): string[] {
  const [longest = []] = next.map(reasonsOf).sort((a, b) => b.length - a.length);
  return [messageText, ...longest];
}

const type = (text: string): string => `\`${shortened(text, TYPE_LENGTH)}\``;
