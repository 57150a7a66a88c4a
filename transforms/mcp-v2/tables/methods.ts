import methods from './methods.json' with { type: 'json' };

/** The protocol method that each of v1's request and notification schemas stands for. */
export const METHOD_OF_SCHEMA: ReadonlyMap<string, string> = new Map(Object.entries(methods));
