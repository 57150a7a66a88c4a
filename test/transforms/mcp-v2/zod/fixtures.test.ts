import { mcpV2 } from '../../../../transforms/mcp-v2/index.js';
import { testFixtures } from '../../kit/fixture-runner.js';
import { manifest, upgrading } from './manifest.js';

testFixtures(mcpV2, new URL('fixtures', import.meta.url), manifest);
testFixtures(upgrading, new URL('upgrade/fixtures', import.meta.url), manifest);
