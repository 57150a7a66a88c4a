import type { Check } from '../check.js';
import { calls } from './calls/index.js';
import { lockfile } from './lockfile/index.js';
import { scripts } from './scripts/index.js';
import { types } from './types/index.js';
import { wire } from './wire/index.js';

/** In the order in which they run and are shown. */
export const checks: readonly Check[] = [lockfile, types, scripts, wire, calls];
