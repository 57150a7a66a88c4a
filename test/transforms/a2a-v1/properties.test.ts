import { a2aV1 } from '../../../transforms/a2a-v1/index.js';
import { testProperties } from '../kit/properties.js';
import { manifest } from './manifest.js';

testProperties(a2aV1, new URL('fixtures', import.meta.url), manifest);
