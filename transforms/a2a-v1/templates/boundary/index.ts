export { AGENT_CARD_PATH, Extensions, type ExtensionURI } from '@a2a-js/sdk';
export type * from './card.js';
export type * from './envelopes.js';
export type * from './values.js';

export const HTTP_EXTENSION_HEADER = 'X-A2A-Extensions';
