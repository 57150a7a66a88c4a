/** The package.json of fixtures that bring none. */
export const manifest = {
  name: 'fixture',
  private: true,
  type: 'module',
  dependencies: { '@a2a-js/sdk': '0.3.14', express: '^5.1.0' },
};
