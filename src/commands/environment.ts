import { readFileSync } from 'node:fs';
import { parseEnv } from 'node:util';
import { messageOf, UserError } from '../user-error.js';

/** Adds a file's `NAME=value` lines to this process's environment. What is already set wins. */
export function loadEnvironment(file: string | undefined): NodeJS.ProcessEnv {
  if (file === undefined) return process.env;
  try {
    const variables = parseEnv(new TextDecoder().decode(readFileSync(file)));
    for (const [name, value] of Object.entries(variables)) process.env[name] ||= value;
  } catch (error) {
    throw new UserError(
      `Cannot read ${file} (${messageOf(error)}). Give --env the file that \`sdkshift register\` wrote.`,
    );
  }
  return process.env;
}
