import { parseScript } from '../../transforms/kit/js/syntax/parse.js';

/** Whether a script that came out of the sandbox is one. */
export function parses(path: string, text: string): boolean {
  try {
    parseScript(path, text);
    return true;
  } catch {
    return false;
  }
}
