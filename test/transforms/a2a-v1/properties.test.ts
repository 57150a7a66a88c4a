import { describe } from 'vitest';
import { testProperties } from '../kit/properties.js';
import { inStyle, manifest } from './manifest.js';

describe('native', () => testProperties(inStyle('native'), new URL('fixtures', import.meta.url), manifest));
describe('boundary', () =>
  testProperties(inStyle('boundary'), new URL('boundary/fixtures', import.meta.url), manifest));
