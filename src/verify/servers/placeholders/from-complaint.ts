import type { Argument } from './from-documents.js';
import { type Hint, shapeIn } from './hint.js';

const LACK =
  /\b(?:requir|missing|must|invalid|not (?:set|defined|found|provided|specified|configured)|please|provide|expected)/i;
const VARIABLE = /(?<![\w/.-])(?!ERR_|MODULE_NOT)[A-Z][A-Z\d]*(?:_[A-Z\d]+)+\b/g;

/** The variables that a program names on stderr: those in `known`, and any other on a line that says what is lacking. */
export function variablesInComplaint(stderr: string, known: readonly Hint[]): Hint[] {
  return linesOf(stderr).flatMap((line) => {
    const words = new Set(line.match(/\w+/g));
    const names = [
      ...known.map(({ name }) => name).filter((name) => name === name.toUpperCase() && words.has(name)),
      ...((LACK.test(line) && (line.match(VARIABLE) ?? keysInWords(line))) || []),
    ];
    // With several on a line, there is no telling which of them a demand is about.
    return names.map((name) => ({ name, ...(new Set(names).size === 1 && demandsIn(line.replaceAll(name, ''))) }));
  });
}

/** A provider's library reads its own variable, and may say only "OpenAI API key not found". */
function keysInWords(line: string): string[] {
  return [...line.matchAll(/\b([A-Z]\w+) API key/g)].map(([, provider = '']) => `${provider.toUpperCase()}_API_KEY`);
}

function demandsIn(line: string): Omit<Hint, 'name'> {
  const choices = /(?:one of|expected(?= ['"]))\W*(.+)/i.exec(line)?.[1]?.match(/[\w.-]*\w/g);
  const least = /(?:at least|exactly) (\d+)/i.exec(line)?.[1];
  return {
    ...(LACK.test(line) && !/optional|default|warn/i.test(line) && { required: true }),
    shape: shapeIn(/\b(?:must|should|invalid|valid|expected)\b(.*)/i.exec(line)?.[1] ?? ''),
    prefix: /(?:start|begin)s? with:? ["'`]?([\w-]{1,30})/i.exec(line)?.[1],
    ...(choices && { choices }),
    ...(least && { least: Number(least) }),
  };
}

const LACKS_PROGRAM = [
  /\bspawn(?:Sync)? ([a-z][\w-]{1,30}) ENOENT\b/g,
  /\b([a-z][\w-]{1,30}): (?:command )?not found$/gm,
  /\b(?:not|cannot|can't|couldn't|unable to) (?:find|locate) (?:the )?\W?([a-z][\w-]{1,30})\W? (?:executable|binary|CLI|command)\b/gi,
  /\b([a-z][\w-]{1,30})\W? (?:executable|binary|CLI|command) (?:is |was )?not (?:found|installed)\b/gi,
];

/** The commands that a program says it cannot find. */
export function programsInComplaint(stderr: string): string[] {
  const text = linesOf(stderr).join('\n');
  return LACKS_PROGRAM.flatMap((pattern) => [...text.matchAll(pattern)].map(([, name = '']) => name.toLowerCase()));
}

/** The arguments that a program asks for on stderr, in its own words or in those of commander or yargs. */
export function argumentsInComplaint(stderr: string): Argument[] {
  const lines = linesOf(stderr);
  const lacking = lines.filter((line) => LACK.test(line)).join('\n');
  const positional = /missing required argument '([\w-]+)/.exec(lacking)?.[1];
  if (positional) return [{ name: positional }];

  const flags = new Set([
    ...(/Missing required arguments?: (.*)/.exec(lacking)?.[1]?.match(/[\w-]+/g) ?? []).map((name) => `--${name}`),
    ...(lacking.match(/(?<![\w-])--(?!help|version)[a-z][\w-]*/g) ?? []),
  ]);
  if (flags.size > 0) return [...flags].flatMap((flag) => [flag, { name: flag }]);

  const usage = /\busage:\s*(.*)/i.exec(lines.join('\n'))?.[1]?.replace(/\[[^\]]*\]/g, '') ?? '';
  const inUsage = [...usage.matchAll(/(?:(--?[\w-]+)[ =])?<([^>]+)>/g)].flatMap(([, flag, name = '']) =>
    flag ? [flag, { name: `${flag} ${name}` }] : [{ name }],
  );
  if (inUsage.length > 0) return inUsage;
  const plea = /.*\b(?:argument|command.line)\b.*/i.exec(lacking)?.[0];
  return plea ? [{ name: plea, shape: shapeIn(plea) }] : [];
}

/** Without stack frames, and without the source line that Node shows above its `^`. */
function linesOf(stderr: string): string[] {
  return stderr
    .split('\n')
    .filter((line, index, all) => !/^\s+at /.test(line) && !/^\s*\^+\s*$/.test(all[index + 1] ?? ''));
}
