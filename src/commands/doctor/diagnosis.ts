import { messageOf } from '../../user-error.js';

export interface Diagnosis {
  readonly name: string;
  /** With a `warning` sdkshift works, and does less. */
  readonly status: 'ok' | 'warning' | 'failed';
  /** Unless it is ok: the cause and the cure. */
  readonly detail: string;
}

export const ok = (name: string, detail: string): Diagnosis => ({ name, status: 'ok', detail });
export const warning = (name: string, detail: string): Diagnosis => ({ name, status: 'warning', detail });
export const failed = (name: string, detail: string): Diagnosis => ({ name, status: 'failed', detail });

/** What a check throws is its finding, and the other checks go on. */
export async function diagnose(name: string, check: () => Promise<Diagnosis | Diagnosis[]>): Promise<Diagnosis[]> {
  try {
    return [await check()].flat();
  } catch (error) {
    return [failed(name, messageOf(error))];
  }
}
