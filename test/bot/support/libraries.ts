import { quickBot } from './world.js';

export const SDK = '@modelcontextprotocol/sdk';
export const [OLD, NEW] = [{ [SDK]: '^1.20.0' }, { [SDK]: '^9.0.0' }];

export const json = (value) => `${JSON.stringify(value, null, 2)}\n`;

export const library = (name, dependencies, version = '1.0.0', more = {}) => ({
  files: { 'package.json': json({ name: `@acme/${name}`, version, dependencies, ...more }), 'index.js': 'oldMcp();\n' },
});

export const service = (dependencies, files = {}) => ({
  files: { 'package.json': json({ private: true, dependencies }), 'app.js': 'run();\n', ...files },
});

/** npm's lockfile, in which each of `carriers` has the old SDK beneath it. */
export function lockfile(carriers, others = {}) {
  const entries = (versions, dependencies) =>
    Object.entries(versions).map(([name, version]) => [`node_modules/${name}`, { version, dependencies }]);
  const packages = [['', {}], ...entries(carriers, OLD), ...entries({ [SDK]: '1.25.3', ...others }, {})];
  return { 'package-lock.json': json({ lockfileVersion: 3, packages: Object.fromEntries(packages) }) };
}

/** Stands in for the registry, for the bots that `bot` makes. */
export function registry() {
  const published = new Map();
  return {
    publish(name, version, dependencies, more = {}) {
      const release = { version, offered: true, dependencies, peers: {}, ...more };
      published.set(`@acme/${name}`, [...(published.get(`@acme/${name}`) ?? []), release]);
    },
    bot: () => ({ ...quickBot(), releasesOf: async (name) => published.get(name) ?? 'the registry is down' }),
  };
}

export const statesOf = (outcomes) =>
  Object.fromEntries(outcomes.map(({ repository, state }) => [repository.slice('acme/'.length), state]));
