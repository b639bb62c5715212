import { once } from 'node:events';
import { createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it, onTestFinished } from 'vitest';
import { Connection } from './connection.js';

const REQUEST = [Buffer.from('GET / HTTP/1.1\r\n\r\n')];

/** Connects to a server that answers every request with these pieces. A null piece hangs up. */
async function answering(...pieces) {
  const server = createServer({ noDelay: true }, (socket) => {
    socket.on('data', async () => {
      for (const piece of pieces) {
        await sleep(2);
        if (piece === null) socket.end();
        else socket.write(piece);
      }
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const connection = await Connection.open(new URL(`http://127.0.0.1:${server.address().port}`));
  onTestFinished(() => {
    connection.close();
    server.close();
  });
  return connection;
}

it('waits for the whole of each reply, however it is split', async () => {
  const connection = await answering('HTTP/1.1 2', '00 OK\r\nContent-Length: 5\r\n\r', '\nhe', 'llo');
  for (let request = 0; request < 2; request++) {
    await connection.send(REQUEST);
    expect(connection.excerpt).toBe('hello');
  }
});

it.each([
  [['HTTP/1.1 429 Too Many Requests\r\ncontent-length: 4\r\n\r\nbusy'], 'answered 429: busy'],
  [['HTTP/1.1 200 OK\r\ncontent-length: 4\r\n\r\nha', null], 'closed the connection'],
  [['HTTP/1.1 200 OK\r\ntransfer-encoding: chunked\r\n\r\n'], 'without a Content-Length'],
])('fails on a bad reply (%#)', async (pieces, message) => {
  const connection = await answering(...pieces);
  await expect(connection.send(REQUEST)).rejects.toThrow(message);
});
