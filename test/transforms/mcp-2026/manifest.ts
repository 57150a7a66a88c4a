/** The package.json of fixtures that bring none. */
export const manifest = {
  name: 'fixture',
  private: true,
  type: 'module',
  dependencies: { '@modelcontextprotocol/node': '^2.1.2', '@modelcontextprotocol/server': '^2.6.0', express: '^5.1.0' },
};
