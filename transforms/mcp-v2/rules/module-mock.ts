import { type Code, contains, endOf, join, startOf } from '../../kit/edits.js';
import { replaceSpecifier } from '../../kit/js/rewrite/imports/editor.js';
import { moduleUsesOf } from '../../kit/js/rewrite/imports/statements.js';
import { removalOf, renameMember } from '../../kit/js/rewrite/lists.js';
import { defineRule, type RuleContext } from '../../kit/js/rule.js';
import {
  append,
  type Call,
  calleeName,
  is,
  keyOf,
  MEMBERS,
  type Member,
  parentOf,
  stringOf,
  within,
} from '../../kit/js/syntax/nodes.js';
import type { SourceFile } from '../../kit/js/syntax/source-file.js';
import { fileOf } from '../../kit/js/syntax/source-file.js';
import { V1_SPECIFIER } from '../../mcp/targets.js';
import { keepEarlyStandIns } from '../doubles/early-stand-ins.js';
import { type MockPlan, planMock, type Replacement, v1ValuesLoadedBy } from '../doubles/mock-plan.js';
import { canMerge, commentsLeftOut, printMock } from '../doubles/mock-print.js';
import { factoryOf, isPartOfMock, isRealModule, type Mock, mocksIn, statementFor } from '../doubles/mocks.js';
import { canMockOne } from '../doubles/real-module.js';
import { homeOf, moduleOf } from '../imports/homes.js';

const BY_HAND =
  'This mock names a v1 module, so it no longer takes effect. Mock the v2 package once, with a factory that spreads the real module before your stand-ins.';

const NAMES_MOCK = /^(un[mM]ock|doUnmock|dontMock|unstable_unmockModule|requireMock|importMock)$/;

export const moduleMock = defineRule({
  id: 'mcp-v2/module-mock',
  title: 'Module mocks follow the packages',
  why: 'Several v1 modules are now one package, and of two mocks of it only the last counts. Their factories are merged over the real module, so that what was not mocked stays real.',
  before:
    "vi.mock('@modelcontextprotocol/sdk/client/index.js', () => ({ Client }));\nvi.mock('@modelcontextprotocol/sdk/client/sse.js', () => ({ SSEClientTransport }));",
  after:
    "vi.mock('@modelcontextprotocol/client', async (importOriginal) => ({\n  ...(await importOriginal()),\n  Client,\n  SSEClientTransport,\n}));",
  runOnProject(project, context) {
    const manual = project.tree.paths.find((path) => /(^|\/)__mocks__\/@modelcontextprotocol\/sdk\b/.test(path));
    if (manual)
      context.report(
        { path: manual, line: 1 },
        'check',
        'The mocks in this folder are found by their v1 paths, so they no longer take effect. Gather them in one file for each v2 package.',
      );
  },
  run(file, context) {
    // Mocks that are set up in different places, or at different times, do not compete.
    const bySetUp = new Map<string, Mock[]>();
    for (const mock of mocksIn(file))
      append(bySetUp, `${parentOf(statementFor(mock))?.start} ${calleeName(mock.call)}`, mock);
    const stuck = [...bySetUp.values()].flatMap((mocks) =>
      moveMocksToV2(context, file, mocks) ? [] : mocks.map(({ source }) => source),
    );
    const others = file
      .find('CallExpression')
      .filter((call) => NAMES_MOCK.test(calleeName(call) ?? '') && V1_SPECIFIER.test(stringOf(call.arguments[0]) ?? ''))
      .filter((call) => stuck.length > 0 || !followMock(context, call));
    const [first] = [...stuck, ...others];
    if (first) context.report(first, 'check', BY_HAND);
  },
});

/** `vi.doUnmock(path)` and `jest.requireMock(path)` name the package that the mock went to. False where that is not one. */
function followMock(context: RuleContext, call: Call): boolean {
  const [file, [source = call]] = [fileOf(call), call.arguments];
  const [module, taken] = [moduleOf(stringOf(source) ?? ''), v1ValuesLoadedBy(file)];
  const mocks = mocksIn(file).filter(({ specifier }) => moduleOf(specifier) === module);
  const replacements = mocks.flatMap((mock) => planMock(mock, taken)?.replacements ?? []);
  const homes = (mocks.length > 0 ? replacements : taken.filter((value) => value.module === module)).map(
    ({ home }) => home,
  );
  const [only, other] = new Set(homes.map(({ specifier }) => specifier));
  const statement = parentOf(call);
  const isRead = !is(statement, 'ExpressionStatement');
  if (other || (isRead && replacements.some(({ home, property }) => property && keyOf(property) !== home.name)))
    return false;
  if (only) context.edit(source, file.quote(only));
  else if (!isRead && is(parentOf(statement), 'BlockStatement', 'Program')) context.edit(...removalOf(file, statement));
  else return false;
  return true;
}

/** All or none: with half of them moved, a test would run against a mixture that nobody wrote. */
function moveMocksToV2(context: RuleContext, file: SourceFile, mocks: readonly Mock[]): boolean {
  const taken = v1ValuesLoadedBy(file);
  const plans = mocks.flatMap((mock): MockPlan[] => [planMock(mock, taken) ?? []].flat());
  const byPackage = new Map<string, Replacement[]>();
  for (const replacement of plans.flatMap(({ replacements }) => replacements))
    append(byPackage, replacement.home.specifier, replacement);

  const isAllAutomatic = (group: readonly Replacement[]): boolean => group.every(({ property }) => !property);
  const coversPackage = (specifier: string, group: readonly Replacement[]): boolean =>
    isAllAutomatic(group) &&
    taken.every(({ home }) => home.specifier !== specifier || group.some((mocked) => mocked.home.name === home.name));
  const isPrintable = ([specifier, group]: [string, Replacement[]]): boolean =>
    coversPackage(specifier, group) ||
    (canMerge([...new Set(group.flatMap(({ mock }) => factoryOf(mock)))]) &&
      group.every(({ mock, property, home }) =>
        property ? staysInPackage(file, mock, specifier) : canMockOne(mock, home.name),
      ));
  if (plans.length < mocks.length || ![...byPackage].every(isPrintable)) return false;

  const unused = plans.flatMap((plan) => plan.unused);
  const hosted = new Map<Mock | undefined, Code[]>();
  for (const [specifier, group] of byPackage) {
    keepEarlyStandIns(context, group);
    const host = group[0]?.mock;
    const automatic =
      host && coversPackage(specifier, group) ? [host.call.callee, `(${file.quote(specifier)})`] : undefined;
    append(hosted, host, automatic ?? printMock(context, specifier, group, unused));
    for (const mock of new Set(group.map((replacement) => replacement.mock)))
      retargetRealModule(context, file, mock, specifier);
  }
  for (const [index, mock] of mocks.entries()) {
    const nextStays = index === mocks.length - 1 || hosted.has(mocks[index + 1]);
    replaceMock(context, mock, hosted.get(mock) ?? [], [...hosted.values()], nextStays);
  }
  return true;
}

function replaceMock(
  context: RuleContext,
  mock: Mock,
  printed: readonly Code[],
  everything: Code,
  nextStays: boolean,
): void {
  const file = fileOf(mock.call);
  const statement = statementFor(mock);
  const newline = `\n${file.indentAt(statement)}`;
  const comments = commentsLeftOut(file, mock.call, everything);
  context.count(statement);
  if (printed.length > 0) {
    context.edit(mock.call, [
      comments.map((comment) => [comment, newline]),
      join(printed, file.style.semicolon + newline),
    ]);
  } else if (comments.length > 0) {
    context.edit(statement, join(comments, newline));
  } else {
    const gap = /\s*$/.exec(file.text.slice(Math.max(0, startOf(statement) - 200), startOf(statement)))?.[0] ?? '';
    // Without the gap before it, what follows on its line could join a comment above.
    const endsLine = /^[ \t]*(\r?\n|$)/.test(file.text.slice(endOf(statement)));
    const opensGroup = /\n\s*\n/.test(gap) && /^[ \t]*\r?\n[ \t]*\S/.test(file.text.slice(endOf(statement)));
    if (opensGroup && nextStays) context.edit(...removalOf(file, statement));
    else context.edit(file.at({ start: startOf(statement) - (endsLine ? gap.length : 0), end: statement.end }), '');
  }
}

function readsOfRealModule({ call, specifier, factory }: Mock): Member[] {
  const parameter = typeof factory === 'object' ? factory.parameter : undefined;
  return within(call, ...MEMBERS).filter(({ object }) => isRealModule(object, specifier, parameter));
}

/** Whether all that a factory takes from the real module is in the package that it now mocks. */
function staysInPackage(file: SourceFile, mock: Mock, specifier: string): boolean {
  return readsOfRealModule(mock).every(
    (read) => homeOf(file, mock.specifier, keyOf(read) ?? '')?.specifier === specifier,
  );
}

function retargetRealModule(context: RuleContext, file: SourceFile, mock: Mock, specifier: string): void {
  for (const { source } of moduleUsesOf(file).filter((use) => isPartOfMock(file, use) && contains(mock.call, use.node)))
    if (source !== mock.source) replaceSpecifier(source, specifier);
  for (const read of readsOfRealModule(mock)) {
    const name = homeOf(file, mock.specifier, keyOf(read) ?? '')?.name;
    if (name && name !== keyOf(read)) renameMember(context, read, name);
  }
}
