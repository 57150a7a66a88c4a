import { type Code, endOf } from '../../kit/edits.js';
import { ownerOf, shippedFiles } from '../../kit/js/project/packages.js';
import { importsOf } from '../../kit/js/rewrite/imports/editor.js';
import { objectCode } from '../../kit/js/rewrite/lists.js';
import { printDeclarations, readTemplate } from '../../kit/js/rewrite/templates.js';
import type { RuleContext } from '../../kit/js/rule.js';
import { type Call, calleeName, closest, is, isUndefined, type Node, within } from '../../kit/js/syntax/nodes.js';
import { freeName, isNameInUse, lookUp } from '../../kit/js/syntax/scope.js';
import { fileOf, perFile, type SourceFile } from '../../kit/js/syntax/source-file.js';
import { functionOf } from '../../kit/js/syntax/statements.js';
import { isTestFile } from '../../kit/migration.js';
import { v1 } from '../sdk.js';
import { mayHold, testsAround } from './lifetimes.js';

const STREAM = 'node:stream';
const NODE_TYPES = '@types/node';

/** Node's `process`, at a place where the name may stand for something else. */
export function processAt(node: Node): string {
  const declaration = lookUp(node, 'process', 'value');
  return !declaration || closest(declaration, 'ImportDeclaration') ? 'process' : 'globalThis.process';
}

/** What a stdio transport reads so that it never sees the end of its input. */
export function endlessInput(context: RuleContext, call: Call): Code {
  const file = fileOf(call);
  const [given] = call.arguments;
  const stdin = `${processAt(call)}.stdin`;
  const source = given && !isUndefined(given) ? given : stdin;
  const passThrough = importsOf(file).name(STREAM, 'PassThrough');
  declareNodeTypes(file);
  const isStdin = source === stdin || (given !== undefined && file.textOf(given) === stdin);
  if (isStdin && isConnectedAtOnce(call) && readsUntilExit(file))
    return [source, `.pipe(new ${passThrough}(), `, objectCode(file, ['end: false']), ')'];

  const name = freeName('withoutEnd', (wanted) => isNameInUse(file.program, wanted));
  const names = new Map([
    ['withoutEnd', name],
    ['PassThrough', passThrough],
    ['Readable', file.typed ? importsOf(file).name(STREAM, 'Readable', 'type') : ''],
  ]);
  const helper = printDeclarations(readTemplate('mcp-v2', 'without-end'), file).replace(
    /\w+/g,
    (word) => names.get(word) ?? word,
  );
  declareAfterImports(context, file, helper);
  return [name, '(', source, ')'];
}

/** Before its uses, as many linters ask. A file that opens with other code gets it at its end. */
function declareAfterImports(context: RuleContext, file: SourceFile, declaration: string): void {
  const { text, program } = file;
  const loads = (statement: Node): boolean =>
    is(statement, 'ImportDeclaration') ||
    (is(statement, 'VariableDeclaration') && statement.declarations.some(({ init }) => isRequire(init)));
  const last = program.body[program.body.findIndex((statement) => !loads(statement)) - 1];
  const blank = last && /^(?:[ \t]*\/\/.*)?(?:[ \t]*\r?\n)+/.exec(text.slice(endOf(last)))?.[0];
  if (last && blank) {
    context.edit(file.at(endOf(last) + blank.length), `${/\n\s*\n/.test(blank) ? '' : '\n'}${declaration}\n\n`);
  } else {
    context.edit(file.at(text.length), `${text.endsWith('\n') ? '' : '\n'}\n${declaration}\n`);
  }
}

const isRequire = (node: Node | null | undefined): boolean =>
  is(node, 'CallExpression') && calleeName(node) === 'require';

const isConnectedAtOnce = (transport: Call): boolean =>
  fileOf(transport).calls.some(
    (call) =>
      calleeName(call) === 'connect' &&
      mayHold(call.arguments[0], transport) &&
      functionOf(call) === functionOf(transport) &&
      testsAround(call).length === testsAround(transport).length,
  );

/**
 * A plain pipe reads stdin from the start and for good, which keeps a process alive. That shows where a test loads
 * the file, and where the server is closed without an exit.
 */
const readsUntilExit = perFile(({ project, path }): boolean => {
  const owner = ownerOf(project, path);
  const exits = (close: Call): boolean =>
    within(functionOf(close) ?? fileOf(close).program, 'CallExpression').some((call) => calleeName(call) === 'exit');
  const closes = shippedFiles(project)
    .filter((file) => ownerOf(project, file.path) === owner)
    .flatMap((file) => v1.callsTo(file, ['McpServer', 'Server', 'StdioServerTransport', 'Transport'], 'close'));
  return closes.every(exits) && ![...project.graph.withImporters([path])].some(isTestFile);
});

/** TypeScript that is checked, and has used nothing of Node's so far, may have no types for it. */
function declareNodeTypes({ project, path, typed }: SourceFile): void {
  const owner = ownerOf(project, path);
  if (!typed || !owner || project.dependencyOf(path, NODE_TYPES)) return;
  const isChecked =
    project.dependencyOf(path, 'typescript') || project.tree.paths.some((other) => /(^|\/)tsconfig\.json$/.test(other));
  if (!isChecked) return;
  const usesNode = project.files.some((file) => file.typed && /\bprocess\.|['"]node:/.test(file.text));
  if (!usesNode)
    project.dependencyChanges.push({
      manifest: owner.manifest,
      section: 'devDependencies',
      name: NODE_TYPES,
      range: '^20.19.0',
    });
}
