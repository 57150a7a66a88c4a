export const SDK = '@a2a-js/sdk';
export const SDK_SPECIFIER = /^@a2a-js\/sdk(\/|$)/;
export const SERVER = `${SDK}/server`;
export const ERRORS = `${SDK}/errors`;

/** 1.0.x lost error codes between entry points, and sent 0.3 webhooks the wrong body. */
export const TARGET_RANGE = '^1.3.0';
/** The range with which 0.3 brought `uuid` along. */
export const UUID_RANGE = '^11.1.0';
/** What 0.2 brought along besides, and with which ranges. */
export const BROUGHT_BY_0_2 = { express: '^4.21.2', cors: '^2.8.5', 'body-parser': '^2.2.0' };

/** Opens each boundary module. A file that has it is neither migrated nor reviewed. */
export const BOUNDARY_HEADER = '// Keeps the A2A 0.3 API on top of SDK 1.x.';
