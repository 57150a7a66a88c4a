import { expect, test } from 'vitest';
import { code, EditConflict, Edits } from '../../../transforms/kit/edits.js';

const span = (text: string, part: string) => ({ start: text.indexOf(part), end: text.indexOf(part) + part.length });

test('an edit inside a moved span moves with it, whichever was made first', () => {
  const text = 'f(one, two)';
  const steps = [
    (edits: Edits) => edits.replace(span(text, text), code`g(${span(text, 'two')}, ${span(text, 'one')})`),
    (edits: Edits) => edits.replace(span(text, 'one'), '1'),
    (edits: Edits) => edits.replace(span(text, 'one'), code`[${span(text, 'one')}]`),
  ];
  for (const order of [steps, steps.toReversed()]) {
    const edits = new Edits(text);
    for (const step of order) step(edits);
    expect(edits.render().text).toBe('g(two, [1])');
  }
});

test('edits that cross, or that disagree about one span, are refused', () => {
  for (const other of [
    { start: 2, end: 5 },
    { start: 0, end: 3 },
  ]) {
    const edits = new Edits('abcdef');
    edits.replace({ start: 0, end: 3 }, 'x');
    edits.replace(other, 'y');
    expect(() => edits.render()).toThrow(EditConflict);
  }
});

test('new lines take the line end of the file, and old offsets map to new lines', () => {
  const edits = new Edits('a\r\nb\r\nc\r\n');
  edits.insert(0, 'top\n');
  edits.replace({ start: 3, end: 4 }, 'x\ny');
  const { text, lineOf, keeps } = edits.render();
  expect(text).toBe('top\r\na\r\nx\r\ny\r\nc\r\n');
  expect([lineOf(0), lineOf(3), lineOf(6)]).toEqual([2, 3, 5]);
  expect([keeps(3), keeps(6)]).toEqual([false, true]);
});
