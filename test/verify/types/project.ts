import { realpathSync } from 'node:fs';
import type { TypeJob } from '../../../src/verify/checks/types/job.js';
import { folder } from '../../migrate/folders.js';

const DECLARATIONS = `
export type Words = { kind: 'words'; words: string };
export type Picture = { kind: 'picture'; bytes: string };
export type Answer = { blocks: (Words | Picture)[]; failed?: boolean; extra?: unknown };
export type Question = { [key: string]: unknown; asks: string };
export type AnyResult = Answer | Menu;
export type Dish = { name: string; recipe: { kind: 'object'; steps?: Record<string, { note: string }>; needs?: string[] } };
export type Menu = { dishes: Dish[] };
export type Order = { table: number };
export type Waiter = { name: string; tray: { size: number } };
export type Cook<Input> = (input: Input) => Answer;
export interface Recipe<In = unknown, Out = In> { parse(value: In): Out }
export type Chef<R extends Recipe | undefined> = (recipe: R) => Answer;
export function onAnswer(handler: (order: Order, waiter: Waiter) => Answer | Promise<Answer>): void;
export function onMenu(handler: () => Menu | Promise<Menu>): void;
export function ask(): Promise<Answer>;
export function askOrQuestion(): Promise<Answer | Question>;
export function serve(waiter: Waiter): void;
export function open(port: number): { shut(): void };
`;

export const compilerOptions = {
  module: 'nodenext',
  target: 'es2017',
  strict: true,
  lib: ['es2015'],
  skipLibCheck: true,
};

/** A job on a folder in which a small SDK is installed. `tsc` is its gate. */
export function jobOn(files: Record<string, string>, more: Partial<TypeJob> = {}): TypeJob {
  const root = folder({
    'package.json': '{ "type": "module" }',
    'tsconfig.json': JSON.stringify({ compilerOptions }),
    'node_modules/sdk/package.json': '{ "name": "sdk", "type": "module", "types": "index.d.ts" }',
    'node_modules/sdk/index.d.ts': DECLARATIONS,
    ...files,
  });
  const scripts = Object.keys(files).filter((path) => /\.[jt]s$/.test(path));
  return {
    root: realpathSync(root),
    tsconfigs: ['tsconfig.json'],
    packages: [scripts],
    required: scripts,
    libraries: ['sdk'],
    gates: [{ dir: '', args: [], roots: 'listed' }],
    hasGates: true,
    ...more,
  };
}
