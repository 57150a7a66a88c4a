import { a2aV1 } from '../../../transforms/a2a-v1/index.js';
import type { Migration } from '../../../transforms/kit/migration.js';

/** The package.json of fixtures that bring none. */
export const manifest = {
  name: 'fixture',
  private: true,
  type: 'module',
  dependencies: { '@a2a-js/sdk': '0.3.14', express: '^5.1.0' },
};

/** The migration as `a2aStyle` sets it. */
export const inStyle = (a2aStyle: string): Migration => ({
  ...a2aV1,
  async load() {
    const transform = await a2aV1.load();
    return {
      ...transform,
      migrate: (input) => transform.migrate({ ...input, settings: { ...input.settings, a2aStyle } }),
    };
  },
});
