import { mcpV2 } from '../../../../transforms/mcp-v2/index.js';
import { testFixtures } from '../../kit/fixture-runner.js';
import { manifest } from './manifest.js';

testFixtures(mcpV2, new URL('fixtures', import.meta.url), manifest);
