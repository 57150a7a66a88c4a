export const SDK = '@a2a-js/sdk';
export const SDK_SPECIFIER = /^@a2a-js\/sdk(\/|$)/;
export const CLIENT = `${SDK}/client`;
export const SERVER = `${SDK}/server`;
export const ERRORS = `${SDK}/errors`;
export const COMPAT = `${SDK}/compat/v0_3`;

/** 1.0.x lost error codes between entry points, and sent 0.3 webhooks the wrong body. */
export const TARGET_RANGE = '^1.3.0';
/** The range with which 0.3 brought `uuid` along. */
export const UUID_RANGE = '^11.1.0';
