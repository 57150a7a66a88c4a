export const SDK = '@a2a-js/sdk';
export const SDK_SPECIFIER = /^@a2a-js\/sdk(\/|$)/;
export const SERVER = `${SDK}/server`;
export const ERRORS = `${SDK}/errors`;

/** 1.0.x lost error codes between entry points, and sent 0.3 webhooks the wrong body. */
export const TARGET_RANGE = '^1.3.0';
/** What 0.2 brought along, with its ranges. 0.3 still brought `uuid`, and 1.x brings none. */
export const BROUGHT = { uuid: '^11.1.0', express: '^4.21.2', cors: '^2.8.5', 'body-parser': '^2.2.0' };
export const BROUGHT_TYPES = { '@types/express': '^4.17.23', '@types/cors': '^2.8.17' };
/** Optional peers of 1.x for its database stores, which 0.3 did not have. */
export const STORE_PEERS = { 'better-sqlite3': '12 || 13', kysely: '^0.28.17 || 0.29', mysql2: '3', pg: '8' };

/** Opens each boundary module. A file that has it is neither migrated nor reviewed. */
export const BOUNDARY_HEADER = '// Keeps the A2A 0.3 API on top of SDK 1.x.';
