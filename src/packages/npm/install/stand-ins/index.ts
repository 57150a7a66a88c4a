import { fileIn } from '../../../paths.js';
import type { Manager } from '../managers.js';
import { forPnpm } from './pnpm.js';
import type { StandIn } from './stand-in.js';
import { forYarn } from './yarn.js';

const STAND_INS: Partial<Record<Manager['family'], StandIn>> = { pnpm: forPnpm, yarn: forYarn };

export function addStandIns(files: Map<string, string>, dir: string, manager: Manager): ReturnType<StandIn> {
  const lockfile = fileIn(dir, manager.lockfile);
  return (files.has(lockfile) && STAND_INS[manager.family]?.(files, dir, lockfile)) || ((fresh) => fresh);
}
