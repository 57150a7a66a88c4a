import { appendFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { workerData as log, parentPort } from 'node:worker_threads';

function refuse(request) {
  appendFileSync(log, `${new URL(`http://${request.headers.host}`).hostname}\n`);
  request.socket.end('HTTP/1.1 403 Refused by the loopback guard\r\nconnection: close\r\n\r\n');
}

const server = createServer(refuse).on('connect', refuse);
server.listen(0, '127.0.0.1', () => parentPort.postMessage(server.address().port));
