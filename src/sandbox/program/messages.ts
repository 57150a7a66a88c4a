/** The supervisor's channel to the host: lines of JSON on this file descriptor. A socket file could be swapped. */
export const CHANNEL_FD = 3;

export interface FetchRequest {
  readonly id: number;
  readonly port?: number;
  readonly path: string;
  readonly method: string;
  readonly headers: Readonly<Record<string, string>>;
  /** Base64. */
  readonly body: string;
}

export type SupervisorMessage =
  | { readonly id: number; readonly status: number; readonly headers: readonly [string, string][] }
  | { readonly id: number; readonly chunk: string }
  | { readonly id: number; readonly end: true }
  /** For how long nothing in the sandbox has run or wanted to. */
  | { readonly idleMs: number };

export const POLL_MS = 100;

export interface Listener {
  readonly host: string;
  readonly port: number;
}

/** Without a sandbox, this variable names a folder in which each of the program's processes keeps a `Beacon`. */
export const BEACON_FOLDER = 'SDKSHIFT_BEACONS';

export interface Beacon {
  /** For how long it has hardly run. */
  readonly quietMs: number;
  readonly listeners: readonly Listener[];
}
