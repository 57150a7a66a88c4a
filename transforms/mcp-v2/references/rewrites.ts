import { SCOPE, TARGETS, V1 } from '../../mcp/targets.js';
import { enclosing, isPlain, leadUpTo, type Mention } from './mentions.js';
import type { Successors } from './successors.js';

// Config comes in a dozen languages, but names a package in the same few shapes in all of them.

interface Range {
  readonly start: number;
  readonly end: number;
}

export interface Rewrite extends Range {
  readonly text: string;
}

interface Setting {
  readonly successors: Successors;
  /** Some of the code stays on v1, so its name stays too. */
  readonly keepsV1: boolean;
  /** The items that each list of the file has been given, as several of v1's modules have one successor. */
  readonly written: Set<string>;
}

type Shape = (mention: Mention, setting: Setting) => Rewrite | undefined;

const CONFIG_FILE =
  /(^|\/)(package\.json|Dockerfile[\w.-]*|Makefile|\.\w+rc(\.\w+)?|[^/]*(config|build|bundle|webpack|rollup|gulpfile|serverless|knip|renovate)[^/]*|[^/]*\.(sh|ps1|ya?ml|toml))$/i;
const BUNDLER_OPTION = /external|^(nodeModules|inline|transpilePackages|allowlist)$/i;

/** The edit that makes a mention name v2, if it has a known shape. Other code may name the SDK as mere data. */
export function rewriteOf(mention: Mention, setting: Setting): Rewrite | undefined {
  const { path, text, start, before } = mention;
  const isConfig =
    CONFIG_FILE.test(path) || BUNDLER_OPTION.test(enclosing(text, start).key) || /--external/.test(before);
  if (!isConfig || setting.successors.packages.length === 0) return undefined;
  for (const shape of [entry, installedFolder, prefixTest, pattern, commandWord, listItem, wildcard]) {
    const rewrite = shape(mention, setting);
    if (rewrite) return rewrite;
  }
  return undefined;
}

/** What to write for the old name and the path that follows it. Undefined for a path into its `dist`. */
function namesFor(subpath: string, { successors, keepsV1 }: Setting): string[] | undefined {
  const kept = keepsV1 ? [V1 + subpath] : [];
  if (subpath === '') return [...kept, ...successors.packages];
  // v1 was only ever imported by subpaths, and v2 mostly is not.
  if (/^\/\*+(\/\*)?$/.test(subpath))
    return [...kept, ...successors.packages.flatMap((name) => [name, name + subpath])];
  if (/^\/(dist|package\.json)|\*/.test(subpath)) return undefined;
  return [...kept, ...successors.modulesFor(V1 + subpath)];
}

/** Rollup and webpack compare whole specifiers, so to them the bare name never matched an import. */
const matchedNothing = (mention: Mention, subpath: string): boolean =>
  subpath === '' &&
  /^externals?$/.test(enclosing(mention.text, mention.start).key) &&
  (/rollup|webpack/.test(mention.path) || /rollupOptions\W+[^}]*$/.test(leadUpTo(mention)));

/** An item of a comma-separated list, written once for each name. */
function repeated({ text }: Mention, { written }: Setting, { start, end }: Range, items: readonly string[]): Rewrite {
  const margin = /\r?\n[ \t]*$/.exec(text.slice(Math.max(0, start - 100), start))?.[0];
  const { offset } = enclosing(text, start);
  const fresh = items.filter((item) => !written.has(`${offset} ${item}`));
  for (const item of fresh) written.add(`${offset} ${item}`);
  if (fresh.length > 0) return { start, end, text: fresh.join(`,${margin ?? ' '}`) };
  // The comma before it goes along. The first item has none, and takes the one after.
  const previous = /,\s*$/.exec(text.slice(Math.max(0, start - 100), start))?.[0];
  const next = /^[ \t]*,\s*/.exec(text.slice(end, end + 100))?.[0] ?? '';
  const isFirst = !previous || written.has(`${offset} leads to ${start}`);
  if (!isFirst) return { start: start - previous.length, end, text: '' };
  written.add(`${offset} leads to ${end + next.length}`);
  return { start, end: end + next.length, text: '' };
}

/** `'…/sdk': 'commonjs …/sdk'` is repeated. An alias into the package's own `dist` goes: v2 resolves without. */
const entry: Shape = (mention, setting) => {
  const opening = /(['"])\^?$/.exec(mention.before);
  const rest =
    /^([^'"]*)['"]\s*:\s*(\[\s*(?:(['"]).*?\3[,\s]*)+\]|(['"]).*?\4|(?:[\w.]+\((?:[^()]|\([^()]*\))*\)))/.exec(
      mention.text.slice(mention.end, mention.end + 400),
    );
  if (!opening || !rest) return undefined;
  const [whole, subpath = '', value = ''] = rest;
  const [start, end] = [mention.start - opening[0].length, mention.end + whole.length];
  if (value.includes(`node_modules/${V1}`))
    return setting.keepsV1 ? undefined : repeated(mention, setting, { start, end }, []);
  if (!isPlain(mention) || !value.includes(V1 + subpath)) return undefined;
  const names = matchedNothing(mention, subpath) ? [] : namesFor(subpath, setting);
  const written = mention.text.slice(start, end);
  const items = names?.map((name) => written.replaceAll(V1 + subpath, name));
  return items && repeated(mention, setting, { start, end }, items);
};

/** The scope's folder also holds the packages that the new ones depend on. */
const installedFolder: Shape = (mention) => {
  const { before, after, start, end } = mention;
  const isFolder =
    isPlain(mention) && before.endsWith('node_modules/') && /^(\/(\*\*(\/\*)?)?)?(['"\s,]|$)/.test(after);
  const isAlias = /(resolve|join)\(|replacement|sdk[^'"]*['"]\s*:/.test(before);
  // A copy has to name it on both sides, or the folders would nest differently.
  const isOneSided = /\b(COPY|cp|mv|ln|rsync)\s/.test(before) && !(before + after).includes(V1);
  return isFolder && !isAlias && !isOneSided ? { start, end, text: SCOPE.slice(0, -1) } : undefined;
};

/** `id.startsWith('…/sdk')`. */
const prefixTest: Shape = (mention) => {
  const slash = /^(\/?)['"`]\)/.exec(mention.after)?.[1];
  return slash !== undefined &&
    /\.(startsWith|includes)\(['"`]$/.test(mention.before) &&
    /external/i.test(leadUpTo(mention))
    ? { start: mention.start, end: mention.end + slash.length, text: SCOPE }
    : undefined;
};

/** A regular expression, unless it is the key of a mapping. */
const pattern: Shape = (mention, { successors, keepsV1 }) => {
  const { before, after, end } = mention;
  const isPattern = !isPlain(mention) || /(\(\?[!:]|[(|^])$/.test(before);
  if (!isPattern || /^[^'"]*['"]\s*:|^@/.test(after) || !/^(\\*\/(\(?\.[*+]\)?)?)?\$?[)|/'"(]/.test(after))
    return undefined;
  const names = [...(keepsV1 ? [V1] : []), ...successors.packages].map((name) => name.slice(SCOPE.length));
  const choice = names.length > 1 ? `(?:${names.join('|')})` : names.join('');
  const subpath = (isPlain(mention) ? /^\/(\(?\.[*+]\)?)?(?=[$'"])/ : /^\\+\/(\(?\.[*+]\)?)?(?=[$/'"])/).exec(
    after,
  )?.[0];
  const tail = subpath ? `(?:${subpath}|$)` : '';
  return { start: end - 'sdk'.length, end: end + (subpath?.length ?? 0), text: choice + tail };
};

const INSTALL = /\b(npm|pnpm|yarn|bun)\s+(install|i|add)\b[^&;|]*\s['"]?$/;
const FLAG = /(?<=\s|^)(\\?['"])?(--(?:external|no-?external|exclude)[:= ]|-[ex] )(\\?['"])?$/i;

/** `--external:…/sdk` and `npm install …/sdk@1`. */
const commandWord: Shape = (mention, setting) => {
  const { text, before, after } = mention;
  const [, version = '', subpath = '', quote = ''] = /^(@[^\s'"\\]+)?(\/[^\s'"\\,]*)?(\\?['"])?/.exec(after) ?? [];
  const flag = FLAG.exec(before)?.[0];
  // A command may go on over lines.
  const installs = INSTALL.test(
    leadUpTo(mention)
      .replace(/\\\r?\n/g, ' ')
      .replace(/^[\s\S]*\n/, ''),
  );
  const lead = flag ?? (installs ? /['"]?$/.exec(before)?.[0] : undefined);
  const names = lead === undefined ? undefined : namesFor(subpath, setting);
  if (lead === undefined || !names?.length || !isPlain(mention)) return undefined;
  const closing = /['"]/.test(lead) ? quote : '';
  const rangeOf = (name: string): string => (name === V1 ? version : `@${TARGETS[name]?.replace('^', '')}`);
  const start = mention.start - lead.length;
  const end = mention.end + version.length + subpath.length + closing.length;
  const words = names.map((name) => lead + name + (version && rangeOf(name)) + closing);
  return text.charAt(end) === ',' ? undefined : { start, end, text: words.join(' ') };
};

/** A string in brackets, or a line of a YAML list. */
const listItem: Shape = (mention, setting) => {
  const { text, before, after } = mention;
  const [, subpath = '', quote = ''] = /^(\/[^\s'"`,]*)?(['"`])?/.exec(after) ?? [];
  const [start, end] = [mention.start - quote.length, mention.end + subpath.length + quote.length];
  const names = matchedNothing(mention, subpath) ? [] : namesFor(subpath, setting);
  const items = names?.map((name) => quote + name + quote);
  if (!items || !isPlain(mention) || !before.endsWith(quote)) return undefined;
  const dash = /\.ya?ml$/.test(mention.path) ? /^\s*- +(?=['"]?$)/.exec(before)?.[0] : undefined;
  if (dash && items.length > 0)
    return { start, end, text: items.join(`${text.includes('\r\n') ? '\r\n' : '\n'}${dash}`) };
  const isItem = quote !== '' && enclosing(text, start).bracket === '[' && /(^|[[,])\s*.$/.test(before);
  return isItem ? repeated(mention, setting, { start, end }, items) : undefined;
};

/** Dependabot takes one name, which may have a star. */
const wildcard: Shape = ({ before, end }) =>
  /dependency-name:\s*['"]$/.test(before) ? { start: end - 'sdk'.length, end, text: '*' } : undefined;
