import { posix } from 'node:path';
import { parse as parseJson } from 'jsonc-parser';
import { remembered } from '../../lazily.js';
import type { Package, Tree } from '../../migration.js';
import { isScript } from '../syntax/parse.js';

const EXTENSIONS = ['.ts', '.tsx', '.mts', '.cts', '.js', '.jsx', '.mjs', '.cjs', '.d.ts'];
const BUILD_FOLDER = /(^|\/)(dist|build|lib|out)(\/(esm|cjs|types|src))?(?=\/)(?!.*\/(dist|build|out)\/)/;

type Json = Readonly<Record<string, unknown>>;

const asObject = (value: unknown): Json => (typeof value === 'object' && value !== null ? (value as Json) : {});

function stringsIn(value: unknown): string[] {
  return typeof value === 'string' ? [value] : Object.values(asObject(value)).flatMap(stringsIn);
}

/** The targets for a name in a map whose keys may hold a `*`, as in `exports`, `imports` and `paths`. */
function mapped(map: unknown, name: string): string[] {
  return Object.entries(asObject(map)).flatMap(([key, targets]) => {
    const [prefix = '', suffix] = key.split('*');
    if (suffix === undefined) return key === name ? stringsIn(targets) : [];
    if (!name.startsWith(prefix) || !name.endsWith(suffix)) return [];
    const star = name.slice(prefix.length, name.length - suffix.length);
    return stringsIn(targets).map((target) => target.replace('*', () => star));
  });
}

/** The package that a specifier names: `@scope/name` for `@scope/name/deep.js`. */
export const packageNameOf = (specifier: string): string =>
  specifier.split('/', specifier.startsWith('@') ? 2 : 1).join('/');

/** Finds the repository's own source file behind a specifier, with no `node_modules` and no build. */
export class Resolver {
  readonly #paths: ReadonlySet<string>;
  readonly #json = new Map<string, Json>();
  readonly #resolved = new Map<string, Map<string, string | undefined>>();
  readonly #members: ReadonlyMap<string | undefined, Package>;

  constructor(
    private readonly tree: Tree,
    packages: readonly Package[],
  ) {
    this.#paths = new Set(tree.paths);
    // Of two with one name, the first counts.
    this.#members = new Map(packages.toReversed().map((member) => [member.name, member]));
  }

  resolve(from: string, specifier: string): string | undefined {
    const dir = posix.dirname(from);
    const known = remembered(this.#resolved, dir, () => new Map<string, string | undefined>());
    return remembered(known, specifier, () => this.#search(dir, specifier));
  }

  #search(dir: string, specifier: string): string | undefined {
    for (const candidate of this.#candidates(dir, specifier)) {
      const found =
        this.#probe(candidate) ??
        this.#probe(candidate.replace(BUILD_FOLDER, '$1src')) ??
        this.#probe(posix.normalize(candidate.replace(BUILD_FOLDER, '$1.')));
      if (found) return found;
    }
    return undefined;
  }

  /** The closest file of this name in a folder or above it. */
  nearest(dir: string, name: string): string | undefined {
    const path = posix.join(dir, name);
    if (this.#paths.has(path)) return path;
    return dir === '.' ? undefined : this.nearest(posix.dirname(dir), name);
  }

  *#candidates(dir: string, specifier: string): Generator<string> {
    if (/^\.\.?(\/|$)/.test(specifier)) return yield posix.join(dir, specifier);
    const config = this.nearest(dir, 'tsconfig.json') ?? this.nearest(dir, 'jsconfig.json');
    if (config) yield* this.#aliased(config, specifier, new Set());
    const manifest = specifier.startsWith('#') ? this.nearest(dir, 'package.json') : undefined;
    if (manifest) {
      yield* mapped(this.#read(manifest).imports, specifier).map((path) => posix.join(manifest, '..', path));
    }
    const name = packageNameOf(specifier);
    const member = this.#members.get(name);
    if (!member) return;
    const { exports, source, module, main } = this.#read(member.manifest);
    const subpath = `.${specifier.slice(name.length)}`;
    const entries = subpath === '.' ? [...stringsIn([exports, source, module, main]), 'src', '.'] : [subpath];
    yield* [...mapped(exports, subpath), ...entries].map((path) => posix.join(member.dir, path));
  }

  #aliased(config: string, specifier: string, seen: Set<string>): string[] {
    if (seen.has(config)) return [];
    const json = this.#read(config);
    const { baseUrl, paths } = asObject(json.compilerOptions);
    const base = posix.join(config, '..', typeof baseUrl === 'string' ? baseUrl : '.');
    const own = [...mapped(paths, specifier), ...(typeof baseUrl === 'string' ? [specifier] : [])];
    const related = stringsIn([json.extends, json.references]).flatMap((path) =>
      ['', '.json'].map((extension) => posix.join(config, '..', path + extension)),
    );
    seen.add(config);
    const inherited = related
      .filter((path) => this.#paths.has(path))
      .flatMap((path) => this.#aliased(path, specifier, seen));
    return [...own.map((path) => posix.join(base, path)), ...inherited];
  }

  #probe(path: string): string | undefined {
    if (isScript(path) && this.#paths.has(path)) return path;
    const stem = path.replace(/(\.d)?\.[cm]?[jt]sx?$|\/$/, '');
    return this.#withExtension(stem) ?? this.#withExtension(posix.join(stem, 'index'));
  }

  #withExtension(stem: string): string | undefined {
    const extension = EXTENSIONS.find((candidate) => this.#paths.has(stem + candidate));
    return extension && stem + extension;
  }

  #read(path: string): Json {
    const json = this.#json.get(path) ?? asObject(parseJson(this.tree.read(path) ?? ''));
    this.#json.set(path, json);
    return json;
  }
}
