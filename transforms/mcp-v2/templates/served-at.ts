/** mcp-handler answers at any path that reaches it, so this keeps the endpoint to one. */
export function servedAt(path: string, handler: (request: Request) => Promise<Response>) {
  return async (request: Request): Promise<Response> =>
    new URL(request.url).pathname === path ? handler(request) : new Response('Not found', { status: 404 });
}
