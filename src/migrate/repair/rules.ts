import type { RuleInfo } from '../../../transforms/kit/migration.js';

// An id here lacks the migration's.

export const REPAIR_RULE: RuleInfo = {
  id: 'type-repair',
  title: 'Types are restated for the new SDK',
  why: 'With the new packages installed, the compiler found an error that an annotation or an `as const` mends. The edit was kept because the error went, no other appeared, and the emitted JavaScript is the same.',
  before: "const reply = (text: string) => ({ content: [{ type: 'text', text }] });",
  after: "const reply = (text: string) => ({ content: [{ type: 'text' as const, text }] });",
};

export const CAST_RULE: RuleInfo = {
  id: 'type-cast',
  title: "Casts to the new SDK's types",
  why: "A value's type is wider than the new SDK asks for, or is a union of which the code reads one member, and no annotation mends that. The cast names one precise type, which the compiler then takes on trust. Outside tests, a value that cannot have that type is never cast. The emitted JavaScript is the same.",
  before: 'expect(result.content[0].text).toBe(greeting);',
  after: 'expect((result.content[0] as TextContent).text).toBe(greeting);',
};
