import { mcp2026 } from '../../../transforms/mcp-2026/index.js';
import { testFixtures } from '../kit/fixture-runner.js';
import { manifest } from './manifest.js';

testFixtures(mcp2026, new URL('fixtures', import.meta.url), manifest);
