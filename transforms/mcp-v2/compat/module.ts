import { freePath, importFrom, writeModule } from '../../kit/js/project/add-module.js';
import { canShareModule, commonFolderOf, neighboursAmong } from '../../kit/js/project/new-modules.js';
import { readTemplate } from '../../kit/js/rewrite/templates.js';
import { perProject, type SourceFile } from '../../kit/js/syntax/source-file.js';
import { isTestFile } from '../../kit/migration.js';
import { SCOPE, V1 } from '../../mcp/targets.js';
import type { Side } from '../imports/homes.js';

/** A module that is added to a package, with those parts of a template that its files have asked for. */
interface CompatModule {
  readonly side: Side;
  readonly path: string;
  /** The file whose language and style it takes. */
  readonly model: SourceFile;
  readonly names: Set<string>;
}

const modulesOf = perProject((): CompatModule[] => []);

/** The local name of something that keeps a behaviour of v1, added to the repository and imported if need be. */
export function compatName(file: SourceFile, side: Side, name: string): string {
  const module = moduleFor(file, side);
  if (!module.names.has(name)) {
    module.names.add(name);
    writeModule(module.path, sourceFor(module), [...module.names], module.model);
  }
  return importFrom(file, module.path, name);
}

function moduleFor(file: SourceFile, side: Side): CompatModule {
  const { project } = file;
  const modules = modulesOf(project);
  const known = modules.find(
    (module) =>
      module.side === side && canShareModule(module.model, file) && (isTestFile(file.path) || !isTestFile(module.path)),
  );
  if (known) return known;

  const usesSide = ({ path }: SourceFile): boolean =>
    project.graph.specifiersOf(path).some((specifier) => specifier.startsWith(V1) && specifier.includes(`/${side}`));
  const neighbours = neighboursAmong([
    file,
    ...project.moving.filter((other) => canShareModule(file, other) && usesSide(other)),
  ]);
  const [model = file] = neighbours;
  const path = freePath(model, commonFolderOf(neighbours), `mcp-${side}-compat`);
  const module = { side, path, model, names: new Set<string>() };
  modules.push(module);
  return module;
}

const IMPORT = /^import \{([^}]*)\} from '(.*)';\n/gm;

/** The side's template and the shared one as one text, with one import. */
function sourceFor({ side, model }: CompatModule): string {
  const text = ['errors', side].map((part) => readTemplate('mcp-v2', `compat-${part}`)).join('\n');
  const names = [...text.matchAll(IMPORT)]
    .filter(([, , specifier]) => specifier?.startsWith(SCOPE))
    .flatMap(([, list = '']) => list.replaceAll('type ', '').match(/\w+/g) ?? []);
  const sorted = [...new Set(names)].sort((a, b) => a.localeCompare(b, 'en'));
  const body = text.replace(IMPORT, '');
  const printable = model.typed ? body : body.replace(/^( +)(override|private) /gm, '$1');
  return `import { ${sorted.join(', ')} } from '${SCOPE}${side}';\n${printable}`;
}
