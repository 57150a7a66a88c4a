import { setFlagsFromString } from 'node:v8';

/** Bytecode that a function runs before it is optimised. V8's own is 66 KB. */
const BUDGET = 2_000_000;

/**
 * Node 20 optimises functions so early that compiling them takes half the CPU of a run of one second, which then ends
 * before it gains. Later releases do not have the flag. Call this once Node's own modules are loaded, as their
 * precompiled code holds only under the flags that it was made with.
 */
export function delayOptimiser(): void {
  if (process.versions.node.startsWith('20.')) setFlagsFromString(`--interrupt-budget=${BUDGET}`);
}
