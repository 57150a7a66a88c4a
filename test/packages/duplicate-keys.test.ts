import { expect, test } from 'vitest';
import { editJson } from '../../src/packages/edit-json.js';

const edited = (text: string, name: string, value?: string) => JSON.parse(editJson(text, ['deps', name], value));

test('of two equal sections, the one that npm reads is edited, and the other never comes into force', () => {
  const text = '{ "deps": { "dead": "1", "a": "0" }, "deps": { "a": "1" } }';
  expect(edited(text, 'a', '2')).toEqual({ deps: { a: '2' } });
  expect(edited(text, 'b', '2')).toEqual({ deps: { a: '1', b: '2' } });
  expect(edited(text, 'a')).toEqual({ deps: {} });
});

test('a name that is listed twice is raised where npm reads it, and removed in both places', () => {
  const text = '{ "deps": { "a": "0", "z": "1", "a": "1" } }';
  expect(edited(text, 'a', '2')).toEqual({ deps: { a: '2', z: '1' } });
  expect(edited(text, 'a')).toEqual({ deps: { z: '1' } });
});
