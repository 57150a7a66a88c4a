import { describe, expect, it } from 'vitest';
import { runRepairJob } from '../../../src/migrate/repair/loop.js';
import { runTypeJob } from '../../../src/verify/checks/types/checker.js';
import { compilerOptions, jobOn } from '../../verify/types/project.js';

function repaired(files: Record<string, string>, { locked = '', old = '' } = {}) {
  // In a folder of its own, as the old side's files take the place of these between the two jobs.
  const job = jobOn(files);
  const { errors, checked } = runTypeJob(jobOn(files));
  expect(errors).not.toEqual([]);
  const wanted = errors.filter(({ lineText }) => !old || !lineText.includes(old));
  const result = runRepairJob({ ...job, errors, wanted, editable: checked.filter((path) => path !== locked) });
  const texts = Object.fromEntries(result.files.map(({ path, text }) => [path, text]));
  // What it says is left must be what a cold compiler finds.
  const places = (list: typeof errors) => list.map(({ file, line, code }) => `${file}:${line} ${code}`).sort();
  expect(places(result.errors)).toEqual(places(runTypeJob(jobOn({ ...files, ...texts })).errors));
  return { texts, left: places(result.errors), casts: result.files.reduce((sum, { casts }) => sum + casts, 0) };
}

/** `«old→new»` marks what a repair is to change. */
function expectRepair(marked: Record<string, string>) {
  const side = (group: string) =>
    Object.fromEntries(Object.entries(marked).map(([path, text]) => [path, text.replace(/«(.*?)→(.*?)»/gs, group)]));
  const { texts, left, casts } = repaired(side('$1'));
  expect({ ...side('$1'), ...texts }).toEqual(side('$2'));
  expect(left).toEqual([]);
  return casts;
}

describe('without a cast', () => {
  it.each([
    [
      'keeps one literal narrow',
      `import { onAnswer } from 'sdk';
const say = (words: string) => ({ blocks: [{ kind: 'words'«→ as const», words }] });
onAnswer(() => say('a'));
onAnswer(async () => say('b'));`,
    ],
    [
      'finds the callback of a call whose overloads fail on different arguments',
      `import type { Answer } from 'sdk';
declare const desk: {
  on(shape: { whole: true }, reply: () => Answer): void;
  on(shape: { whole?: undefined }, reply: () => Answer): void;
};
const said = { blocks: [{ kind: 'words'«→ as const», words: 'a' }] };
desk.on({}, () => said);`,
    ],
    [
      'annotates a function with several',
      `import { «→type Answer, »onAnswer } from 'sdk';
async function cook(table: number)«→: Promise<Answer>» {
  if (table > 9) return { blocks: [{ kind: 'words', words: 'no' }], failed: true };
  return { blocks: [{ kind: 'picture', bytes: '' }] };
}
onAnswer(async ({ table }) => {
  let answer;
  answer = await cook(table);
  return answer;
});`,
    ],
    [
      'annotates a handler whose inferred result mixes its elements',
      `import { «→type Menu, »onMenu } from 'sdk';
onMenu(async ()«→: Promise<Menu>» => ({
  dishes: [
    { name: 'a', recipe: { kind: 'object', steps: { boil: { note: '' } } } },
    { name: 'b', recipe: { kind: 'object', steps: { fry: { note: '' } } } },
  ],
}));`,
    ],
    [
      'takes off an `as const` that only freezes',
      `import { type Dish, onMenu } from 'sdk';
declare const soup: Dish;
const dishes = [soup]« as const→»;
onMenu(() => ({ dishes }));`,
    ],
    [
      'puts an annotation in the place of an `as const`',
      `import { «→type Dish, »onMenu } from 'sdk';
const soup«→: Dish» = { name: 'soup', recipe: { kind: 'object', needs: ['salt'] } }« as const→»;
onMenu(() => ({ dishes: [soup] }));`,
    ],
    [
      'restates a generic constraint',
      `import type { Chef, «Dish→Recipe» } from 'sdk';
export const hire = <R extends «Dish→Recipe»>(chef: Chef<R>) => chef;
export type Crew<R«→ extends Recipe»> = Chef<R>[];`,
    ],
    [
      "narrows a declared type of the SDK's, and drops its import",
      `import { type «AnyResult→Menu», onMenu } from 'sdk';
onMenu(async (): Promise<«AnyResult→Menu»> => ({ dishes: [] }));`,
    ],
  ])('%s', (_, text) => expect(expectRepair({ 'a.ts': text })).toBe(0));

  it("imports a type in the file's style, under a name that is free", () => {
    expectRepair({
      'a.ts': "import { onMenu } from 'sdk';\nimport { dishes } from './b.js';\nonMenu(() => ({ dishes }));\n",
      'b.ts': `// The menu.\r\n\r\n«→import type { Dish as SdkDish } from "sdk"\r\n\r\n»/** Ours. */\r\nexport class Dish {}\r
export const dishes«→: SdkDish[]» = [{ name: "a", recipe: { kind: "object" } }, { name: "b", recipe: { kind: "object" } }]\r\n`,
    });
  });
});

describe('with a cast', () => {
  it.each([
    [
      'of the one part that is too wide',
      `import { «→type Dish, »onMenu } from 'sdk';
declare function convert(): { kind?: string };
const soup = { name: 'soup', recipe: convert()«→ as Dish['recipe']» };
onMenu(() => ({ dishes: [soup] }));`,
    ],
    [
      'of a shorthand',
      `import { onAnswer } from 'sdk';
declare const words: unknown;
onAnswer(() => ({ blocks: [{ kind: 'words', words«→: words as string» }] }));`,
    ],
    [
      "at the boundary, where the repository's own type is wide",
      `import { «→type Answer, »onAnswer } from 'sdk';
declare function cook(): Promise<{ blocks: { kind: string; words: string }[] }>;
onAnswer(async () => «→(»await cook()«→) as Answer»);
onAnswer(() => cook()«→ as Promise<Answer>»);`,
    ],
    [
      'of a handler that comes through a wrapper',
      `import { «→type Answer, »onAnswer«→, type Order» } from 'sdk';
declare function timed<T>(work: T): T;
declare function cook(order: { table: number }): { blocks: { kind: string; words: string }[] };
onAnswer(timed(cook)«→ as (order: Order) => Answer»);`,
    ],
    [
      'that keeps an `as const` on which other code depends',
      `import { «→type Dish, »onMenu } from 'sdk';
const soup = { name: 'soup', recipe: { kind: 'object', needs: ['salt'] } } as const;
export const first: 'salt' = soup.recipe.needs[0];
onMenu(() => ({ dishes: [soup«→ as typeof soup & Dish»] }));`,
    ],
    [
      'where a generic factory forgets its argument',
      `import type { Cook } from 'sdk';
interface Entry<Input> { cook: Cook<Input> }
export const entry = <Input extends object>(cook: Cook<Input>): Entry<object> => ({ cook: cook«→ as Entry<object>['cook']» });`,
    ],
  ])('%s', (_, text) => expect(expectRepair({ 'a.ts': text })).toBeGreaterThan(0));

  it('narrows what a test reads, and completes no double by hand', () => {
    expectRepair({
      'a.test.ts': `import { «→type Answer, »ask, askOrQuestion, serve«→, type Waiter, type Words» } from 'sdk';
export async function test(expect: (value: unknown) => void) {
  const plain = await ask();
  expect(«→(»plain.blocks[0]«→ as Words)».words);
  expect(«→(»plain.extra«→ as Record<string, unknown>)».count);
  const either = «→(»await askOrQuestion()«→) as Answer»;
  expect(«→(»either.blocks[0]«→ as Words)».words.length);
  const blocks = either.blocks;
  expect(«→(»blocks[1]«→ as Words)».words);
  const last = plain.blocks[1]«→ as Words»;
  expect([last.words, last.words]);
  serve({ name: 'double' }«→ as Waiter»);
}`,
    });
  });

  it("names the SDK's member where a union also holds the repository's look-alike", () => {
    expectRepair({
      'a.ts': `import { type Answer, ask«→, type Words» } from 'sdk';
const reply = (): Promise<Answer | { blocks: { kind: string; words: string }[] }> => ask();
export const said = async () => «→(»(await reply()).blocks[0]«→ as Words)».words;`,
    });
  });

  it('is written as a comment in checked JavaScript', () => {
    expectRepair({
      'tsconfig.json': JSON.stringify({ compilerOptions: { ...compilerOptions, checkJs: true } }),
      'a.js': `import { onAnswer } from 'sdk';
const answer = { blocks: [{ kind: «→/** @type {const} */ (»'words'«→)», words: '' }] };
onAnswer(() => answer);`,
    });
  });
});

describe('leaves alone', () => {
  it.each([
    ['a value that lacks a property', "serve({ name: 'a' });"],
    ['one whose type does', 'declare const old: { name: string };\nserve(old);'],
    ['a literal that is wrong', "const a = { blocks: [{ kind: 'text', words: '' }] };\nonAnswer(() => a);"],
    ['a handler that reads what it is not given', 'declare function h(o: { seat: number }): Answer;\nonAnswer(h);'],
    ['a method that is gone', 'open(80).close();'],
    [
      "a value on its way to the repository's own code",
      'declare const a: Answer;\nexport const b: boolean = a.failed;',
    ],
    ['a read whose brackets would join two statements', 'declare const a: Answer\nopen(80)\na.blocks[0].words.trim()'],
    ['a read whose brackets would end an optional chain', 'declare const a: Answer | undefined;\na?.blocks[0].words;'],
  ])('%s', (_, code) => {
    const { texts, left } = repaired({ 'a.ts': `import { type Answer, onAnswer, open, serve } from 'sdk';\n${code}` });
    expect([texts, left.length]).toEqual([{}, 1]);
  });

  it('an old error, and a file that may not be edited', () => {
    const files = {
      'a.ts': `import { onAnswer } from 'sdk';
import { theirs } from './b.js';
const old = { blocks: [{ kind: 'words', words: '' }] };
onAnswer(() => old);
onAnswer(() => theirs);`,
      'b.ts': "export const theirs = { blocks: [{ kind: 'words', words: '' }] };",
    };
    const { texts, left } = repaired(files, { locked: 'b.ts', old: 'old' });
    expect(Object.keys(texts)).toEqual(['a.ts']);
    expect([texts['a.ts'].split('\n').at(-1), left]).toEqual(['onAnswer(() => theirs as Answer);', ['a.ts:4 2322']]);
  });

  it('an annotation that would break another file', () => {
    expectRepair({
      'a.ts': `import { onAnswer } from 'sdk';
export const cook = () => ({ blocks: [{ kind: 'words'«→ as const», words: 'a' }, { kind: 'words'«→ as const», words: 'b' }] });
onAnswer(() => cook());`,
      'b.ts': "import { cook } from './a.js';\nexport const first = cook().blocks[0].words;",
    });
  });
});
