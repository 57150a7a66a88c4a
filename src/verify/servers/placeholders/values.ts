import type { Hint, Shape } from './hint.js';

/** A name that no resolver answers for, so that a server run without the sandbox reaches nothing by it. */
const HOST = 'placeholder.invalid';
const WORD = 'placeholder';
const LONGEST = 256;

/** These change how Node or the system runs a program. */
const RESERVED = /^(?:PATH|HOME|PWD|SHELL|TMPDIR|CI|LANG|(?:NODE|LD|DYLD|NPM|TSX|ESBUILD|LC|XDG)_.*|(?:.*_)?PROXY)$/i;
/** Words in the names of what picks a transport or a mode, often by merely being set. */
const SWITCH =
  /\b(?:transport|mode|port|listen|bind|http|https|sse|stdio|streamable|remote|debug|verbose|log|enabled?|disabled?|use|skip|allow|only|readonly|test|mock|toolsets?|tools|help|version|oauth$)\b|^(?:server )?host(?:name)?$/;
const SECRET = /\b(?:key|apikey|token|secret|password|pass|pat|credentials?|cookie)$/;

const SHAPE_OF_NAME: readonly (readonly [RegExp, Shape])[] = [
  [/\b(?:url|uri|endpoint|dsn|connection string)s?$/, 'url'],
  [/\be?mail(?: address(?:es)?)?$/, 'email'],
  [/\b(?:port|timeout|limit|size|count|retries|ttl|ms|seconds|interval)$|\bmax\b/, 'number'],
  [/\b(?:tenant id|uuid|guid)$/, 'uuid'],
  [/\bjson$/, 'json'],
  [
    /\b(?:file|(?:file|config|key|db|database|credentials|spec) path|filepath|kubeconfig|application credentials)$/,
    'file',
  ],
  [/\b(?:dir|director(?:y|ies)|folder|path|root|vault)s?$/, 'folder'],
];
const SHAPE_OF_EXAMPLE: readonly (readonly [RegExp, Shape])[] = [
  [/^[\w+]+:\/\//, 'url'],
  [/^\S+@\S+\.\w+$/, 'email'],
  [/^\d+$/, 'number'],
  [/^(?:true|false)$/, 'boolean'],
  [/^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i, 'uuid'],
  [/^(?:[.~]*\/|\w:\\|path\/).*\w\.\w+$/, 'file'],
  [/^(?:[.~]*\/|\w:\\|path\/|\.$)/, 'folder'],
];
const SCHEMES: readonly (readonly [RegExp, string])[] = [
  [/\bmongo/, 'mongodb'],
  [/\bredis/, 'redis'],
  [/\b(?:mysql|maria)/, 'mysql'],
  [/\b(?:postgres|pg\b|database|db\b)/, 'postgresql'],
];

/** `apiKey`, `API_KEY` and `--api-key` are all "api key". */
function wordsOf(name: string): string {
  return name
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .replace(/[^a-z\d]+/g, ' ')
    .trim();
}

export const isReserved = (name: string): boolean => RESERVED.test(name) || !/^[A-Za-z_]\w{0,99}$/.test(name);

export function isSwitch(hint: Hint): boolean {
  const words = wordsOf(hint.name);
  return shapeOf(hint) === 'boolean' || (SWITCH.test(words) && !SECRET.test(words));
}

function shapeOf({ name, shape, example = '' }: Hint): Shape | undefined {
  const first = (table: typeof SHAPE_OF_NAME, text: string): Shape | undefined =>
    table.find(([pattern]) => pattern.test(text))?.[1];
  return shape ?? first(SHAPE_OF_EXAMPLE, example.slice(0, LONGEST)) ?? first(SHAPE_OF_NAME, wordsOf(name));
}

/** A value of the right shape. A path is relative to the working folder and starts with a dot, as no other value does. */
export function valueFor(hint: Hint): string {
  const { choices = [], example = '', least = 0 } = hint;
  const choice = ['stdio', example, ...choices].find((each) => choices.includes(each) && isPlain(each));
  if (choice) return choice;
  const words = wordsOf(hint.name);
  switch (shapeOf(hint)) {
    case 'url':
      return urlFor(words, example);
    case 'email':
      return `${WORD}@${HOST}`;
    case 'number':
      return /\bport$/.test(words) ? '49152' : String(Math.max(least, /^\d{1,9}$/.test(example) ? Number(example) : 1));
    case 'boolean':
      return 'false';
    case 'json':
      return '{}';
    case 'uuid':
      return '00000000-0000-4000-8000-000000000000';
    case 'folder':
      return '.';
    case 'file':
      // A database makes its own file, and refuses one that holds anything else.
      return /\b(?:db|database|sqlite3?)\b/.test(`${words} ${example}`) ? `./${WORD}.db` : './package.json';
    default:
      return textFor(words, hint);
  }
}

function urlFor(words: string, example: string): string {
  const scheme = /^([a-z][a-z\d]{1,15})[+:]/.exec(example)?.[1] ?? SCHEMES.find(([name]) => name.test(words))?.[1];
  return !scheme || scheme.startsWith('http') ? `https://${HOST}` : `${scheme}://${WORD}:${WORD}@${HOST}/${WORD}`;
}

/** An example may be a real key or a real host. Of a key only the prefix is used, which servers check. */
function textFor(words: string, { example = '', prefix, least = 0 }: Hint): string {
  if (/\b(?:host|hostname|domain|site|server|address)$/.test(words)) return HOST;
  if (/\btransport\b/.test(words)) return 'stdio';
  const isSecret = SECRET.test(words);
  if (!isSecret && prefix === undefined && isPlain(example) && example.length >= least) return example;
  const start = prefix ?? /^(?!your|my)[a-z]{2,6}[-_]/.exec(example)?.[0] ?? '';
  return (start + WORD).padEnd(Math.min(least || (isSecret ? 32 : 0), LONGEST), '0');
}

const isPlain = (word: string): boolean => /^\w[\w-]{0,23}$/.test(word) && !/^your/i.test(word);
