import { setTimeout } from 'node:timers/promises';
import { isRunning, sweepScratch } from './scratch.js';

// The entry point of the process that `sweepAfter` starts.

while (isRunning(Number(process.argv[2]))) await setTimeout(100);
await sweepScratch();
