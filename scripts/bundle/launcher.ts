#!/usr/bin/env node
// This becomes `dist/cli.js`. Much of a short run would go on compiling sdkshift. So what must start quickly is a script
// with V8's compiled code beside it, which Node 20 cannot keep for a module.
import { createRequire } from 'node:module';
import * as userError from '../../src/user-error.js';

/** What a script evaluates to. Its bundle fills `module`. */
type Wrapped = (module: object, load: (name: string) => unknown, url: string, loadPart: typeof importPart) => void;

const require = createRequire(import.meta.url);
// An import would first read every export, which loads parts of Node that nothing here needs.
const { existsSync, readFileSync } = process.getBuiltinModule('node:fs');
const { Script } = process.getBuiltinModule('node:vm');
const { fileURLToPath } = process.getBuiltinModule('node:url');

/** The scripts so far, by where their compiled code belongs. The build saves it from here. */
export const loaded = new Map<string, InstanceType<typeof Script>>();

async function importPart(name: string): Promise<object> {
  const url = new URL(`./${name}.script`, import.meta.url);
  const filename = fileURLToPath(url);
  if (!existsSync(filename)) return import(new URL(`./${name}.js`, url).href);

  // Compiled code holds for one Node on one kind of machine. Any other compiles the script as usual.
  const compiled = `${filename}.${process.version}-${process.platform}-${process.arch}.v8`;
  const cachedData = existsSync(compiled) ? readFileSync(compiled) : undefined;
  const script = new Script(readFileSync(filename, 'utf8'), { filename, cachedData });
  loaded.set(compiled, script);

  const module = { exports: {} };
  const run: Wrapped = script.runInThisContext();
  run(module, (wanted) => (wanted === './src-user-error.js' ? userError : require(wanted)), url.href, importPart);
  return module.exports;
}

await importPart('src-cli');
