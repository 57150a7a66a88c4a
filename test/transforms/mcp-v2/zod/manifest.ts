import { manifest as onZod4 } from '../manifest.js';

/** The package.json of fixtures that bring none. */
export const manifest = { ...onZod4, dependencies: { ...onZod4.dependencies, zod: '^3.25.76' } };
