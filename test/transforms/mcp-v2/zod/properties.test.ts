import { mcpV2 } from '../../../../transforms/mcp-v2/index.js';
import { testProperties } from '../../kit/properties.js';
import { manifest } from './manifest.js';

testProperties(mcpV2, new URL('fixtures', import.meta.url), manifest);
