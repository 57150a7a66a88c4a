import { posix } from 'node:path';
import type { Tree } from '../../../../transforms/kit/migration.js';
import { readJsonOrYaml } from '../../../packages/json.js';
import { dirOf, SCRIPT } from '../../../packages/paths.js';
import { findGates } from '../scripts/find/gates.js';
import type { Program } from '../scripts/find/programs.js';
import type { TypeGate, TypeJob } from './job.js';

const COMPILER = /^(?:tsc|tsgo|vue-tsc|tspc|ttsc)$/;
/** They check types unless told otherwise. */
const CHECKING_BUILDER = /^(?:ncc|tshy|tsdx|dts|microbundle|zshy|nest|next|svelte-check)$/;
const BUNDLER = /^(?:tsup|tsup-node|tsdown|unbuild|rollup|rolldown|webpack|rspack|rslib|vite)$/;
/** Declarations cannot be made without checking, and these plugins check. */
const CHECKING_SETTING =
  /--(?:experimental-)?dts\b|\b(?:dts|experimentalDts|declaration)["']?\s*:\s*(?!\s|false)|plugin-(?:typescript|dts|checker)|ts-loader|ts-checker/;
const ONLY_TRANSPILES = /transpile[-_]?only|\bswc\b|isolatedModules["']?\s*:\s*true|diagnostics["']?\s*:\s*false/i;

/** The runs of the compiler that the project's gates make. One that is not safe for us to run still judges the code. */
export function findTypeGates(context: Parameters<typeof findGates>[0]): Pick<TypeJob, 'gates' | 'hasGates'> {
  const { gates, refused } = findGates(context);
  const steps = [...gates, ...refused.map(({ gate }) => gate)].flatMap((gate) => gate.steps);
  const found = steps.flatMap(({ programs, dir, command, variables }) =>
    programs.flatMap((program) => gatesOf(program, dir, [...variables, command].join(' '), context.after)),
  );
  const distinct = new Map(found.map((gate) => [JSON.stringify(gate), gate]));
  return { gates: [...distinct.values()], hasGates: steps.length > 0 };
}

function gatesOf(program: Program, dir: string, command: string, tree: Tree): TypeGate[] {
  const { name, args } = program;
  if (COMPILER.test(name)) return args.includes('--noCheck') ? [] : [{ dir, args, roots: 'listed' }];

  const settings = `${command}\n${settingsOf(program, dir, tree)}`;
  const usual = name === 'nest' ? ['tsconfig.build.json'] : [];
  const named = [...(settings.replaceAll('<rootDir>/', '').match(/[\w./-]*tsconfig[\w.-]*\.json/g) ?? []), ...usual];
  const tsconfig = named.find((path) => tree.read(posix.join(dir, path)) !== undefined);
  const gate = (roots: TypeGate['roots']): TypeGate[] => [{ dir, args: tsconfig ? ['-p', tsconfig] : [], roots }];

  if (name === 'vitest')
    return /--typecheck\b|typecheck\s*:\s*\{[^}]*enabled\s*:\s*true/.test(settings) ? gate('listed') : [];
  if (/\bts-(?:jest|node|mocha)\b/.test(settings) && /^(?:jest|_?mocha|ts-mocha|ava|node|jasmine)$/.test(name))
    return ONLY_TRANSPILES.test(settings) ? [] : gate('tests');
  if (CHECKING_BUILDER.test(name) || (BUNDLER.test(name) && CHECKING_SETTING.test(settings))) return gate('sources');
  // A build script of the repository's own, which calls the compiler.
  return /^(?:node|tsx|bun|zx)$/.test(name) && /["'`](?:\w+ )*tsc[ "'`]/.test(settings) ? gate('listed') : [];
}

/** The text of a tool's config files, of its part of the manifest, and of the scripts that it is given. */
function settingsOf({ name, args }: Program, dir: string, tree: Tree): string {
  const tool = name.replace(/^_|-node$/, '');
  const stems = [tool, ...({ vitest: ['vite'], unbuild: ['build'] }[tool] ?? [])];
  const isConfig = (file: string): boolean =>
    stems.some((stem) => file.startsWith(`${stem}.config.`) || file.startsWith(`.${stem}rc`));
  const paths = [
    ...tree.paths.filter((path) => dirOf(path) === dir && isConfig(posix.basename(path))),
    ...args
      .map((arg) => posix.join(dir, arg.replace(/^--?[\w-]+=/, '')))
      .filter((path) => SCRIPT.test(path) || /jest.*\.json$/.test(path)),
  ];
  const inManifest = JSON.stringify(readJsonOrYaml(tree, posix.join(dir, 'package.json'))[tool]);
  return [inManifest, ...paths.map((path) => tree.read(path)?.replace(/^\s*\/\/.*/gm, ''))].join('\n');
}
