import type {
  JSONRPCMessage,
  McpServer,
  MessageExtraInfo,
  RequestId,
  Server,
  Transport,
  TransportSendOptions,
} from '@modelcontextprotocol/server';

/** Where a request came from, and the id that it had there. */
type Route = { transport: Transport; id: RequestId };

/** Puts many transports behind one. Each answer goes to the one that asked. */
function createRouter(front: Transport) {
  const routes: Map<RequestId, Route> = new Map();
  // The handlers of these may still send, so no other client gets their ids.
  const abandoned: Set<RequestId> = new Set();
  let renamed = 0;

  function abandon(id: RequestId): void {
    routes.delete(id);
    abandoned.add(id);
  }

  /** Without sessions, a cancellation does not say whose request it means. */
  function find(sender: Transport, id: unknown): RequestId | undefined {
    const alike = Array.from(routes).filter(
      ([, route]) =>
        route.id === id && route.transport.sessionId === sender.sessionId,
    );
    const own = alike.find(([, route]) => route.transport === sender);
    return (own ?? (alike.length === 1 ? alike[0] : undefined))?.[0];
  }

  function receive(
    transport: Transport,
    message: JSONRPCMessage,
    extra?: MessageExtraInfo,
  ): void {
    if (!('method' in message)) {
      front.onmessage?.(message, extra);
    } else if ('id' in message) {
      // Clients number their requests alike.
      let { id } = message;
      while (routes.has(id) || abandoned.has(id)) {
        id = `${message.id}-${++renamed}`;
      }
      routes.set(id, { transport, id: message.id });
      front.onmessage?.({ ...message, id }, extra);
    } else if (message.method === 'notifications/cancelled') {
      const { params = {} } = message;
      const requestId = find(transport, Reflect.get(params, 'requestId'));
      if (requestId === undefined) return;
      abandon(requestId);
      const cancel = { ...message, params: { ...params, requestId } };
      front.onmessage?.(cancel, extra);
    } else {
      front.onmessage?.(message, extra);
    }
  }

  /** A message that belongs to no request goes to `fallback`. */
  async function send(
    fallback: Transport | undefined,
    message: JSONRPCMessage,
    options?: TransportSendOptions,
  ): Promise<void> {
    const id = 'method' in message ? options?.relatedRequestId : message.id;
    const route = id === undefined ? undefined : routes.get(id);
    if (id === undefined) {
      await fallback?.send(message, options);
    } else if ('method' in message) {
      const related = { ...options, relatedRequestId: route?.id ?? id };
      await route?.transport.send(message, related);
    } else {
      routes.delete(id);
      abandoned.delete(id);
      await route?.transport.send({ ...message, id: route.id }, options);
    }
  }

  return { routes, abandon, receive, send };
}

/** The one transport that a shared server is connected to. */
function createHub(server: Server) {
  let open = 0;
  let newest: Transport | undefined;
  let closable: Transport | undefined;
  let sender: Transport | undefined;
  const front: Transport = {
    start: () => newest?.start() ?? Promise.resolve(),
    send: (message, options) => router.send(newest, message, options),
    close: () => closable?.close() ?? Promise.resolve(),
  };
  Object.defineProperty(front, 'sessionId', {
    get: () => (sender ?? newest)?.sessionId,
  });
  const router = createRouter(front);

  function add(transport: Transport): void {
    const { onmessage, onerror, onclose } = transport;
    let closed = false;
    open += 1;
    newest = transport;
    closable = transport;
    transport.onmessage = (message, extra) => {
      onmessage?.(message, extra);
      sender = transport;
      router.receive(transport, message, extra);
      sender = undefined;
    };
    transport.onerror = (error) => {
      onerror?.(error);
      front.onerror?.(error);
    };
    transport.onclose = () => {
      if (closed) return;
      closed = true;
      open -= 1;
      closable = undefined;
      if (newest === transport) newest = undefined;
      router.routes.forEach((route, id) => {
        if (route.transport === transport) router.abandon(id);
      });
      onclose?.();
      if (open > 0) {
        server.onclose?.();
        return;
      }
      const disconnect = front.onclose;
      // The next connect() would call these beside its own.
      delete front.onmessage;
      delete front.onerror;
      delete front.onclose;
      disconnect?.();
    };
  }

  return { front, add };
}

const hubs: WeakMap<Server, ReturnType<typeof createHub>> = new WeakMap();

/**
 * `server.connect()` for a server that may be connected already. What is sent
 * outside a request's own context goes to the newest connection.
 */
export async function connectShared(
  server: McpServer | Server,
  transport: Transport,
): Promise<void> {
  const inner = 'server' in server ? server.server : server;
  const hub = hubs.get(inner) ?? createHub(inner);
  hubs.set(inner, hub);
  hub.add(transport);
  if (inner.transport === hub.front) await transport.start();
  else await server.connect(hub.front);
}

/** Both of the SDK's Streamable HTTP transports. */
type HttpTransport = Transport & {
  handleRequest(
    request: { method?: string | undefined },
    ...rest: unknown[]
  ): Promise<unknown>;
};

/**
 * A transport that takes any number of requests. Without sessions, one of the
 * SDK's takes a single request, so each gets its own.
 */
export function reusable<Options extends object, Http extends HttpTransport>(
  Class: new (options?: Options) => Http,
  options?: Options,
): Http {
  const front = new Class(options);
  if (options && Reflect.get(options, 'sessionIdGenerator')) return front;
  const router = createRouter(front);
  const listeners: Set<Transport> = new Set();
  const closeFront = front.close.bind(front);

  front.send = (message, sendOptions) =>
    router.send(Array.from(listeners)[0], message, sendOptions);
  front.close = async () => {
    const open = Array.from(listeners);
    router.routes.forEach((route) => void open.push(route.transport));
    await Promise.all(open.map((transport) => transport.close()));
    await closeFront();
  };
  front.handleRequest = async (request, ...rest) => {
    const transport = new Class(options);
    transport.onerror = (error) => front.onerror?.(error);
    transport.onmessage = (message, extra) =>
      router.receive(transport, message, extra);
    if (request.method === 'GET') listeners.add(transport);
    const response = await transport.handleRequest(request, ...rest);
    // Node's transport returns when a stream ends, the web's when it starts.
    const streams = response instanceof Response && response.ok;
    const leave = () => listeners.delete(transport);
    if (streams && request instanceof Request) {
      request.signal.addEventListener('abort', leave);
    } else {
      leave();
    }
    return response;
  };
  return front;
}
