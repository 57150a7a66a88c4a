/** The package.json of fixtures that bring none. */
export const manifest = {
  name: 'fixture',
  private: true,
  type: 'module',
  dependencies: { '@modelcontextprotocol/sdk': '1.29.0', express: '^5.1.0', zod: '^4.2.0' },
};
