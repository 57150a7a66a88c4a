import type { Tree } from '../migration.js';
import type { Codebase } from '../runner.js';
import { type Declarations, indexDeclarations } from './analysis/declarations.js';
import { createFlow, type Flow, type Library } from './analysis/flow.js';
import { removeOrphanedImports } from './rewrite/remove.js';
import type { PhpTarget } from './rule.js';
import { classNamed, classReferences } from './syntax/names.js';
import { CLASSES, field, is, METHOD_CALLS, nameOf, nodesIn, PROPERTY_READS, sameName } from './syntax/nodes.js';
import { loadPhpParser, type PhpFile, type PhpNode, type PhpParser } from './syntax/parse.js';

/** The PHP files that may touch a library, and the questions that rules ask of them. */
export interface PhpProject extends Flow, Codebase<PhpFile, PhpTarget> {
  readonly declarations: Declarations;
  find(...types: readonly string[]): PhpNode[];
  isInstance(value: PhpNode | undefined, className: string): boolean;
  /** Whether a node calls one of these methods on the class or on a subclass. */
  isCall(node: PhpNode, className: string, ...methods: readonly string[]): boolean;
  calls(className: string, ...methods: readonly string[]): PhpNode[];
  reads(className: string, ...properties: readonly string[]): PhpNode[];
  /** Each `new` and `parent::__construct()` whose arguments go to the class's own constructor. */
  constructions(className: string): PhpNode[];
  /** Every place where the class is named in code, `use` lines aside. */
  references(className: string): PhpNode[];
}

const PHP_FILE = /\.(?:php\d?|phtml|inc|module)$/i;
const SCRIPT = /(?:^|\/)(?:bin\/[^./]+|artisan)$/;

export function isPhp(tree: Tree, path: string): boolean {
  return PHP_FILE.test(path) || (SCRIPT.test(path) && /^\uFEFF?(?:#!.*\s+)?<\?php/.test(tree.read(path) ?? ''));
}

/**
 * Parses the files that match `mentions`, then those that name a class or function declared in them, as a subclass or
 * a factory passes the library on to files that never name it.
 */
export async function loadPhpProject(
  tree: Tree,
  paths: readonly string[],
  mentions: RegExp,
  library: Library,
): Promise<PhpProject> {
  const files: PhpFile[] = [];
  const waiting = new Set(paths);
  for (let wanted: RegExp | undefined = mentions, round = 0; wanted && round < ROUNDS; round++) {
    const parsed: PhpFile[] = [];
    for (const path of waiting) {
      const text = tree.read(path) ?? '';
      if (!wanted.test(text)) continue;
      waiting.delete(path);
      parsed.push((await loadPhpParser())(path, text));
    }
    files.push(...parsed);
    const names = nodesIn(parsed, ...CLASSES, 'function_definition')
      .map(nameOf)
      .filter(Boolean);
    wanted = names.length > 0 ? new RegExp(`\\b(?:${[...new Set(names)].join('|')})\\b`, 'i') : undefined;
  }
  return projectOf(tree, files, library, files.length > 0 ? await loadPhpParser() : undefined);
}

/** The library's users, their users, and theirs. Further rounds would end up parsing the whole application. */
const ROUNDS = 3;

function projectOf(tree: Tree, files: readonly PhpFile[], library: Library, parse?: PhpParser): PhpProject {
  const sound = files.filter(({ errorAt }) => errorAt === undefined);
  const declarations = indexDeclarations(sound, library.parents);
  const flow = createFlow(declarations, library);
  const find = (...types: readonly string[]): PhpNode[] => nodesIn(sound, ...types);
  const references = files.flatMap(classReferences);
  const isOn = (member: PhpNode, className: string): boolean =>
    flow.receiverOf(member).some((name) => declarations.isA(name, className));
  const isCall: PhpProject['isCall'] = (node, className, ...methods) =>
    is(node, ...METHOD_CALLS) && methods.some((method) => sameName(nameOf(node), method)) && isOn(node, className);

  return {
    ...flow,
    tree,
    files,
    parsed: files,
    placeOf: (place) => place,
    render(file) {
      if (file.edits.size === 0) return undefined;
      removeOrphanedImports(file);
      const rendered = file.edits.render();
      if (parse?.(file.path, rendered.text).errorAt !== undefined)
        throw new SyntaxError(`${file.path} would not parse`);
      return rendered;
    },
    declarations,
    find,
    isCall,
    isInstance: (value, className) => flow.classesOf(value).some((name) => declarations.isA(name, className)),
    calls: (className, ...methods) => find(...METHOD_CALLS).filter((node) => isCall(node, className, ...methods)),
    reads: (className, ...properties) =>
      find(...PROPERTY_READS).filter((node) => properties.includes(nameOf(node)) && isOn(node, className)),
    references: (className) => references.filter((node) => sameName(classNamed(node), className)),
    constructions: (className) =>
      find('object_creation_expression', 'scoped_call_expression').filter((node) => {
        const chained = sameName(nameOf(node), '__construct') ? classNamed(field(node, 'scope')) : undefined;
        const made = is(node, 'object_creation_expression') ? flow.classesOf(node)[0] : chained;
        return made !== undefined && declarations.isA(made, className) && !declarations.method(made, '__construct');
      }),
  };
}
