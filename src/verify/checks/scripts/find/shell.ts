/** One program with its arguments. */
export interface Command {
  readonly text: string;
  /** Without their quotes. */
  readonly words: readonly string[];
  /** The same words as they are written. */
  readonly written: readonly string[];
}

export interface CommandLine {
  readonly commands: readonly Command[];
  /** Whether only `&&` joins the commands, so that each means the same when it is run on its own. */
  readonly isChain: boolean;
}

/** A list of files, as in `$(find src -name '*.test.ts')`, is a part of its word and no command of its own. */
const TOKEN =
  /&&|\|\||(?:\$\((?:find|ls|git ls-files) (?:(?!-exec)[^()&;`]){0,300}\)|[<>]&|&>|\\[\s\S]|"(?:[^"\\]|\\[\s\S])*"|'[^']*'|[^\s"'\\&|;()`])+|\n|\S/g;
const OPERATOR = /^(?:&&|\|\||[&|;()`\n"'\\])$/;
const KEYWORD = /^(?:if|then|else|elif|fi|for|while|until|do|done|case|esac|[{}!])$/;
/** These change the shell itself, which the next command would not share. */
const BUILT_IN = /^(?:source|\.|set|unset|pushd|popd|trap|eval|exec|ulimit|umask)$/;
export const ASSIGNMENT = /^[A-Za-z_]\w*=/;

export function parseCommandLine(line: string): CommandLine {
  const groups: string[][] = [[]];
  let isChain = true;
  for (const token of line.trim().match(TOKEN) ?? []) {
    const current = groups.at(-1) ?? [];
    if (OPERATOR.test(token) || (current.length === 0 && KEYWORD.test(token))) {
      isChain &&= token === '&&';
      groups.push([]);
    } else {
      isChain &&= current.length > 0 || !BUILT_IN.test(token);
      current.push(token);
    }
  }
  return { isChain, commands: groups.filter((written) => written.length > 0).map(commandOf) };
}

export function commandOf(written: readonly string[]): Command {
  const words = written.map((word) => word.replace(/"((?:[^"\\]|\\[\s\S])*)"|'([^']*)'/g, '$1$2'));
  return { text: written.join(' '), words, written };
}
