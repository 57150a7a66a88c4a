import { mcpV2 } from '../../../../transforms/mcp-v2/index.js';
import { testProperties } from '../../kit/properties.js';
import { manifest, upgrading } from './manifest.js';

testProperties(mcpV2, new URL('fixtures', import.meta.url), manifest);
testProperties(upgrading, new URL('upgrade/fixtures', import.meta.url), manifest);
