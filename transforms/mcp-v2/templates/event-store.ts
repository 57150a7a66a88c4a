import type { JSONRPCMessage } from '@modelcontextprotocol/server';

type Sent = { id: string; streamId: string; message: JSONRPCMessage };
type Receiver = {
  send: (id: string, message: JSONRPCMessage) => Promise<void>;
};

/**
 * Keeps every event in memory, so that a client can resume its stream. Like
 * the example of SDK v1 that it stands for, it forgets nothing.
 */
export class MemoryEventStore {
  events: Sent[] = [];

  async storeEvent(streamId: string, message: JSONRPCMessage): Promise<string> {
    const id = `${streamId}_${this.events.length}`;
    this.events.push({ id, streamId, message });
    return id;
  }

  async replayEventsAfter(lastId: string, { send }: Receiver): Promise<string> {
    const last = this.events.findIndex(({ id }) => id === lastId);
    const streamId = this.events[last]?.streamId;
    if (streamId === undefined) return '';
    for (const event of this.events.slice(last + 1)) {
      if (event.streamId === streamId) await send(event.id, event.message);
    }
    return streamId;
  }
}
