import { mcp2026 } from '../../../transforms/mcp-2026/index.js';
import { testProperties } from '../kit/properties.js';
import { manifest } from './manifest.js';

testProperties(mcp2026, new URL('fixtures', import.meta.url), manifest);
