import { describe, expect, test } from 'vitest';
import { isNamed } from '../../../transforms/kit/js/syntax/nodes.js';
import { open } from './open.js';

/** What reaches the argument of `probe()`, in whichever file calls it. */
function probed(files: Record<string, string>) {
  const project = open(files);
  const [argument] = project.files
    .flatMap((file) => file.find('CallExpression'))
    .filter(({ callee }) => isNamed(callee, 'probe'))
    .flatMap((call) => call.arguments);
  if (!argument) throw new Error('Nothing is probed');
  return [...new Set(project.flow.externals(argument, 'lib').map(({ path }) => path))];
}

const inOneFile = (body: string) => probed({ 'a.ts': `import { Hub } from 'lib';\n${body}` });

describe('an instance is followed through', () => {
  test.each([
    ['a later assignment', 'let hub; function start() { hub = new Hub(); } probe(hub);'],
    ['an annotation', 'function use(hub?: Readonly<Hub> | null) { probe(hub); }'],
    ['an interface', 'interface Deps { hub: Hub } function use({ hub }: Deps) { probe(hub); }'],
    ['a constraint', 'function use<T extends Hub>(hub: T) { probe(hub); }'],
    ['a promise', 'const make = async () => ({ hub: new Hub() }); make().then(({ hub }) => probe(hub));'],
    ['a parameter property', 'class A { constructor(private hub) {} go() { probe(this.hub); } } new A(new Hub());'],
    [
      'an override',
      'class A { go() { this.run(new Hub()); } run() {} } class B extends A { run(hub) { probe(hub); } }',
    ],
    ['an emitter', "const bus = new Bus(); bus.on('up', ({ hub }) => probe(hub)); bus.emit('up', { hub: new Hub() });"],
    ['an awaited event', "bus.emit('up', new Hub()); const [hub] = await once(bus, 'up'); probe(hub);"],
    [
      'a later argument of an event',
      "bus.emit('up', 'a', new Hub()); const [, hub] = await once(bus, 'up'); probe(hub);",
    ],
    [
      'a place that holds too much to follow',
      `const all = [${Array.from({ length: 60 }, (_, n) => `{ key${n}: 1 }`)}, new Hub()]; probe(all[id]);`,
    ],
    ['a stream of events', "bus.emit('up', new Hub()); for await (const [hub] of on(bus, 'up')) probe(hub);"],
    [
      "an event's detail",
      "target.addEventListener('up', (event) => probe(event.detail.hub)); target.dispatchEvent(new CustomEvent('up', { detail: { hub: new Hub() } }));",
    ],
    ["another package's topic", "topics.subscribe('up', (hub) => probe(hub)); topics.publish('up', new Hub());"],
    ["another package's container", "box.register('hub', new Hub()); probe(box.resolve('hub'));"],
    [
      'members that are assigned to an instance',
      'class A { constructor(...parts) { Object.assign(this, ...parts); } go() { probe(this.hub); } } new A({}, { hub: new Hub() });',
    ],
    [
      'members that are assigned to an object',
      'const app = {}; Object.assign(app, { hub: new Hub() }); probe(app.hub);',
    ],
    ['a global', 'globalThis.hub = new Hub(); probe(globalThis.hub);'],
    ["another package's object", 'app.locals.hub = new Hub(); app.use((request) => probe(request.app.locals.hub));'],
    [
      'a promise that is resolved elsewhere',
      'let done; const up = new Promise((resolve) => { done = resolve; }); done(new Hub()); probe(await up);',
    ],
    [
      'a promise with resolvers',
      'const { promise, resolve } = Promise.withResolvers(); resolve(new Hub()); probe(await promise);',
    ],
    ['`this` in a call', 'function use() { probe(this); } use.call(new Hub());'],
    ['`this` in a bound function', 'function use() { probe(this); } use.bind(new Hub())();'],
    ['bound arguments', "function use(name, hub) { probe(hub); } use.bind(null, 'a').apply(null, [new Hub()]);"],
    ['a subclass', 'class Mine extends Hub {} class Yours extends Mine {} probe(new Yours());'],
    ['a map', "const hubs = new Map(); hubs.set('a', new Hub()); probe(hubs.get('a'));"],
    ['a record', 'const hubs = {}; hubs[id] = new Hub(); for (const [, hub] of Object.entries(hubs)) probe(hub);'],
    [
      'a list of callbacks',
      'const steps = []; steps.push((hub) => probe(hub)); steps.forEach((step) => step(new Hub()));',
    ],
    ['the pairs of a map', "const hubs = new Map([['a', new Hub()]]); for (const [, hub] of hubs) probe(hub);"],
    ['the values of a map', "const hubs = new Map([['a', new Hub()]]); for (const hub of hubs.values()) probe(hub);"],
    ['entries', 'probe(Object.fromEntries(ids.map((id) => [id, new Hub()])).first);'],
    ['a reduction', 'probe(ids.reduce((all, id) => ({ ...all, hub: new Hub() }), {}).hub);'],
    ['a resolved promise', 'probe(await new Promise((resolve) => later(() => resolve(new Hub()))));'],
    [
      'a generator',
      'function* one() { yield new Hub(); } function* all() { yield* one(); } for (const hub of all()) probe(hub);',
    ],
    [
      'a prototype',
      'function A(hub) { this.hub = hub; } A.prototype.go = function () { probe(this.hub); }; new A(new Hub()).go();',
    ],
    ['mutual recursion', 'function f(x) { g(x); } function g(y) { f(y); probe(y); } f(new Hub());'],
    ['a decorator', 'class A { @(probe(new Hub())) field = 1; }'],
  ])('%s', (_, body) => expect(inOneFile(body)).toEqual(['Hub#']));
});

describe('a look-alike is not the import:', () => {
  test.each([
    ['a block', '{ class Hub {} probe(new Hub()); }'],
    ['a loop variable', 'for (const Hub of classes) probe(new Hub());'],
    ['a caught value', 'try {} catch (Hub) { probe(Hub); }'],
    ['a local enum', 'function f() { enum Hub { A } probe(Hub); }'],
    ['a type parameter', 'function f<Hub>(hub: Hub) { probe(hub); }'],
    ['a parameter property', 'class A { constructor(private Hub) { probe(Hub); } }'],
    [
      'another event',
      "const bus = new Bus(); bus.on('down', (x) => probe(x)); bus.emit('up', new Hub()); bus.emit('down', {});",
    ],
    [
      'another emitter',
      "const [a, b] = [new Bus(), new Bus()]; b.on('up', (x) => probe(x)); a.emit('up', new Hub()); b.emit('up', {});",
    ],
    ['another global', 'globalThis.hub = new Hub(); probe(globalThis.other);'],
    ['another entry of a container', "box.register('hub', new Hub()); probe(box.resolve('db'));"],
    ['another call of an identity function', 'const same = (x) => x; same(new Hub()); probe(same({}));'],
  ])('%s', (_, body) => expect(inOneFile(body)).toEqual([]));
});

describe('a helper gives each call its own result:', () => {
  const helpers = [
    ['an element', 'const pick = (list) => list[0];', (x) => `pick([${x}])`],
    [
      'a property',
      'function pick({ value = null }) { const held = value; return held; }',
      (x) => `pick({ value: ${x} })`,
    ],
    ['a search', 'const pick = (list) => list.filter(Boolean).find(Boolean);', (x) => `pick([${x}])`],
    [
      'a callback',
      'async function pick(run) { let last; for (;;) { last = await run(); return last; } }',
      (x) => `await pick(() => ${x})`,
    ],
    ['a race', 'const pick = (work) => Promise.race([work, never]);', (x) => `await pick(${x})`],
    ['another helper', 'const retry = (run) => run(); const pick = (x) => retry(() => x);', (x) => `pick(${x})`],
    ['a rest parameter', 'const pick = (...all) => all[1];', (x) => `pick(0, ${x})`],
  ] satisfies [string, string, (argument: string) => string][];
  test.each(helpers)('%s', (_, helper, call) => {
    const [ours, theirs] = [call('new Hub()'), call('new Spoke()')];
    const source = `import { Hub, Spoke } from 'lib';\n${helper}\n`;
    expect(probed({ 'a.ts': `${source}${theirs}; probe(${ours});` })).toEqual(['Hub#']);
  });

  test('a callback that it calls', () =>
    expect(
      inOneFile(
        'const each = (list, use) => list.forEach((item) => use(item)); each([new Hub()], () => {}); each([{}], (item) => probe(item));',
      ),
    ).toEqual([]));

  test('a helper that calls itself', () =>
    expect(
      inOneFile('const last = (x) => (x.next ? last(x.next) : x.hub); probe(last({ next: { hub: new Hub() } }));'),
    ).toEqual(['Hub#']));

  test('a callback that a built-in calls', () =>
    expect(inOneFile('probe([new Hub()].map((hub) => hub)[0]);')).toEqual(['Hub#']));
});

describe('a value crosses files by', () => {
  const source = "import { Hub } from 'lib'; export const hub = new Hub(); export default hub;";
  test.each<[string, Record<string, string>]>([
    [
      'a required function that is bound',
      {
        'a.js': "const { Hub } = require('lib'); const use = require('./b'); use.bind(null, 'a')(new Hub());",
        'b.js': 'module.exports = function use(name, hub) { probe(hub); };',
      },
    ],
    [
      'a star barrel',
      { 'hub.ts': source, 'index.ts': "export * from './hub.js';", 'a.ts': "import { hub } from '.'; probe(hub);" },
    ],
    ['a default export', { 'hub.ts': source, 'a.ts': "import mine from './hub'; probe(mine);" }],
    ['a dynamic import', { 'hub.ts': source, 'a.ts': "probe((await import('./hub.js')).hub);" }],
    ['its build output', { 'src/hub.ts': source, 'test/a.js': "import { hub } from '../dist/hub.js'; probe(hub);" }],
    [
      'CommonJS',
      { 'hub.js': "module.exports = { hub: new (require('lib').Hub)() };", 'a.js': "probe(require('./hub').hub);" },
    ],
    [
      'a path alias in a tsconfig with comments',
      {
        'tsconfig.json': '\uFEFF{ "extends": "./base", }',
        'base.json': '{ /* shared */ "compilerOptions": { "paths": { "~/*": ["./src/*"] } } }',
        'src/hub.ts': source,
        'src/a.ts': "import { hub } from '~/hub'; probe(hub);",
      },
    ],
    [
      'a workspace package',
      {
        'kit/package.json': '{ "name": "@our/kit", "exports": { ".": { "import": "./dist/main.js" } } }',
        'kit/src/main.ts': source,
        'app/a.ts': "import { hub } from '@our/kit'; probe(hub);",
      },
    ],
  ])('%s', (_, files) => expect(probed(files)).toEqual(['Hub#']));
});
