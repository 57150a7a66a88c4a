export const NEXT_STEP =
  'The v2 packages alone leave a server on the 2025 protocol. To add 2026-07-28 afterwards, comment `/sdkshift adopt-2026` or run `sdkshift migrate --only mcp-2026`.';
