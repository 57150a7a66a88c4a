import type { Tree } from '../../../../transforms/kit/migration.js';
import { isObject, type JsonObject, readJsonOrYaml, withoutBom } from '../../../packages/json.js';
import { dirOf, fileIn, relativeTo, SCRIPT } from '../../../packages/paths.js';
import { type Hint, shapeIn } from './hint.js';

/** A word of a command line: one to pass as it is, or one that stands for a value. */
export type Argument = string | Hint;

export interface Documented {
  readonly variables: readonly Hint[];
  /** Whole lists of arguments, each an alternative to the others. */
  readonly commands: readonly (readonly Argument[])[];
}

const ENV_EXAMPLE =
  /^(?:\.?env[._-](?:\w+\.)?(?:example|sample|template|dist|defaults?)|(?:example|sample)\.env|\.dev\.vars\.example)$/i;
const CLIENT_CONFIG = /^(?:readme(?:\.\w+)?\.md|smithery\.yaml|manifest\.json)$/i;

/** What the files of a folder tell a person to give its server. `programs` are the names that it is started by. */
export function documentedIn(tree: Tree, dir: string, programs: readonly string[]): Documented {
  const textsOf = (name: RegExp): string[] =>
    tree.paths
      .filter((path) => dirOf(path) === dir && name.test(relativeTo(dir, path)))
      .map((path) => withoutBom(tree.read(path) ?? ''));
  const listings = objectsIn(readJsonOrYaml(tree, fileIn(dir, 'server.json')), 'packages');
  const configs = textsOf(CLIENT_CONFIG);
  return {
    variables: [
      ...listings
        .flatMap((listing) => objectsIn(listing, 'environmentVariables', 'environment_variables'))
        .map(inputOf),
      ...textsOf(ENV_EXAMPLE).flatMap(inEnvFile),
      ...configs.flatMap(variablesInClientConfigs),
    ],
    commands: [
      ...listings.map((listing) => objectsIn(listing, 'packageArguments', 'package_arguments').flatMap(argumentOf)),
      ...configs.flatMap((text) => commandsInClientConfigs(text, programs)),
    ].filter((command) => command.length > 0),
  };
}

/** The objects of a list. The registry's format has had two spellings of each key. */
function objectsIn(json: JsonObject, ...spellings: string[]): JsonObject[] {
  return spellings.flatMap((key) => [json[key]].flat()).filter(isObject);
}

function inputOf(input: JsonObject): Hint {
  const { name, valueHint, value_hint, format, choices } = input;
  const example = [input.value, input.default, input.placeholder].find((each) => typeof each === 'string');
  return {
    name: String(name ?? valueHint ?? value_hint),
    required: [input.isRequired, input.is_required].find((each) => typeof each === 'boolean'),
    shape: format === 'filepath' ? 'folder' : shapeIn(String(format)),
    ...(Array.isArray(choices) && { choices: choices.map(String) }),
    example,
  };
}

function argumentOf(input: JsonObject): Argument[] {
  const hint = inputOf(input);
  const isFixed = typeof input.value === 'string' && !input.value.includes('{');
  if (!hint.required && !isFixed) return [];
  if (input.type !== 'named') return [isFixed ? wordOrValue(String(input.value)) : hint];
  const flag = hint.name.startsWith('-') ? hint.name : `--${hint.name}`;
  return hint.shape === 'boolean' ? [flag] : [flag, hint];
}

function inEnvFile(text: string): Hint[] {
  return [...text.matchAll(/^(#[ \t]*)?(?:export )?([A-Z]\w*)[ \t]*=[ \t]*["']?([^"'\s#]*)/gm)].map(
    ([, comment, name = '', example]) => ({ name, ...(example && { example }), ...(comment && { required: false }) }),
  );
}

/** Found by their look, since a README's JSON has comments and gaps, and smithery.yaml's is JavaScript. */
function variablesInClientConfigs(text: string): Hint[] {
  return [...text.matchAll(/\benv["']?\s*:([\s\S]{0,2000}?)(?:\}[ \t\r,)]*$)/gm)].flatMap(([, block = '']) =>
    [...block.matchAll(/\b([A-Z][A-Z\d_]+)["']?\s*:\s*(?:["']([^"'\n]+))?/g)].map(([, name = '', example]) => ({
      name,
      example,
    })),
  );
}

function commandsInClientConfigs(text: string, programs: readonly string[]): Argument[][] {
  const isProgram = (word: string): boolean => SCRIPT.test(word) || programs.includes(word.replace(/(?<=.)@.*/, ''));
  const configs = /(?:\bcommand["']?\s*:\s*["']([^"'\n]*)["'],\s*["']?)?\bargs["']?\s*:\s*\[([^\]]{0,2000})\]/g;
  return [...text.matchAll(configs)].flatMap(([, command = '', list = '']) => {
    const items = [...list.matchAll(/(["'`])(.*?)\1|config\.(\w+)/g)].map(([, , word, key]) => word ?? `<${key}>`);
    const words = [command, ...items];
    const program = words.findIndex(isProgram);
    if (program === -1 || /docker|podman/.test(command)) return [];
    const rest = words.slice(program + 1).flatMap((word) => (word.startsWith('--') ? word.split(/=(.*)/s, 2) : word));
    return [
      rest.map((word, index) => {
        const flag = rest[index - 1];
        return flag?.startsWith('-') && !word.startsWith('-') ? { name: flag, example: word } : wordOrValue(word);
      }),
    ];
  });
}

/** A flag and a subcommand mean themselves. Anything else is an example of a value. */
function wordOrValue(word: string): Argument {
  return /^(?:--?[\w-]+|(?!your|my)[a-z]+)$/.test(word) ? word : { name: word, example: word };
}
