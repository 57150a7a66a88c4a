/** The key in a request's `_meta` under which it carries its id, for the preload. */
export const CALL_ID = 'sdkshift/call';

/** What the preload saw during a call. */
export interface Note {
  /** What the SDK passed to the handler, once it had validated the input. */
  readonly given?: unknown;
  /** An HTTP request that the handler began. */
  readonly sent?: unknown;
  /** The handler looked at what the migration itself changes, so its result may rightly differ. */
  readonly seesRepository?: boolean;
}

/** Stands for the id of a call in a note about what the program did outside of any. */
export const NO_CALL = '';
